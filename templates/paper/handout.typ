// A lesson, the formula sheet or the exam's tables.
#import "parts.typ": *

#set document(title: data.title, date: none)
#set text(font: "Libertinus Serif", size: 10.5pt)
#set page(paper: paper, margin: (x: 2.1cm, y: 1.9cm), numbering: "1")

// A marker runs into its line, so that it stays level with the words beside a tall formula.
#let listed(part) = for item in part.items {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  show math.frac: math.display
  let gap = if item.marker.clusters().len() > 1 { 2em } else { 1em }
  block(inset: (left: 0.75em), spacing: 0.8em, par(
    hanging-indent: gap, box(width: gap, item.marker) + item.spans.map(span).join(),
  ))
}

#show heading.where(level: 1): it => block(below: 12.6pt, text(size: 17pt, it.body))
#heading(data.title)
// A table stays on one page, with the words that lead to it.
#for (i, part) in data.blocks.enumerate() {
  let next = data.blocks.at(i + 1, default: (kind: none))
  if "items" in part { block(listed(part)) }
  else if part.kind == "table" { block(breakable: part.rows.len() > 50, blocks((part,))) }
  else if next.kind == "table" { block(sticky: true, blocks((part,))) }
  else { blocks((part,)) }
}
