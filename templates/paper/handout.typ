// A lesson, the formula sheet or the exam's tables.
#import "parts.typ": *
#import "lists.typ": roomy-items

#set document(title: data.title, date: none)
#set text(font: "Libertinus Serif", size: 10.5pt)
#set page(paper: paper, margin: (x: 2.1cm, y: 1.9cm), numbering: "1")

#show heading.where(level: 1): it => block(below: 12.6pt, text(size: 17pt, it.body))
#heading(data.title)
// A table stays on one page, with the words that lead to it.
#for (i, part) in data.blocks.enumerate() {
  let next = data.blocks.at(i + 1, default: (kind: none))
  if "items" in part { block(roomy-items(part)) }
  else if part.kind == "table" { block(breakable: part.rows.len() > 50, blocks((part,))) }
  else if next.kind == "table" { block(sticky: true, blocks((part,))) }
  else { blocks((part,)) }
}
