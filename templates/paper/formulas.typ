// The formula sheet, in two columns.
#import "parts.typ": *

#set document(title: data.title, date: none)
#set text(font: "Libertinus Serif", size: 9pt)
#set page(paper: paper, margin: (x: 1.3cm, y: 1.3cm), numbering: "1", columns: 2)
#set columns(gutter: 0.7cm)
#set par(leading: 0.4em)

#place(top, scope: "parent", float: true, clearance: 0.8em, title(text(size: 15pt, data.title)))
#show heading: it => block(
  sticky: true, above: 1em, below: 0.5em, width: 100%, stroke: (bottom: 0.5pt), inset: (bottom: 0.3em),
  text(size: 10pt, it.body),
)
#for part in data.blocks {
  if "heading" in part { heading(spans(part.spans)) }
  for item in part.at("items", default: ()) {
    let (..label, formula) = item.spans
    set text(top-edge: "bounds", bottom-edge: "bounds")
    block(breakable: false, spacing: 0.5em, par(hanging-indent: 1em, {
      text(size: 8pt, fill: luma(60), spans(label))
      let shown = equation("display(" + formula.maths + ")", formula)
      if formula.maths.len() < 110 { box(shown) } else { shown }
    }))
  }
}
