// The pages on which answers are filled in. `scan` looks for each bubble and each corner's code
// exactly where `data` puts them, and takes any ink in or close to a bubble for a mark.
#import "parts.typ": *

#set document(title: data.title, date: none)
#set text(font: "Libertinus Serif", size: 8pt, top-edge: "cap-height", bottom-edge: "baseline")
#set par(leading: 0.55em, spacing: 0.55em)
#set page(paper: paper, margin: 0pt)

#let at(x, y, body) = place(dx: x * 1pt, dy: y * 1pt, body)
#let centred(x, y, body) = at(x - 10, y - 5, box(width: 20pt, height: 10pt, align(center + horizon, body)))
#let beside(x, y, body) = at(x, y - 5, box(height: 10pt, align(horizon, body)))
#let bubble(fill: none) = circle(radius: data.radius * 1pt, stroke: 0.6pt, fill: fill)

// Words that are too long for their room are made smaller.
#let fitted(width, body) = context {
  let needed = measure(body).width
  if needed <= width { body } else {
    scale(width / needed * 100%, reflow: true, box(width: needed + 1pt, body))
  }
}

#let character(value) = {
  if value == "." { circle(radius: 0.9pt, fill: black) }
  else if value == "-" { rect(width: 4pt, height: 0.8pt, fill: black) }
  else { value }
}

// A box above each column is for the student's own use. Rows are labelled wherever there is a gap.
#let digits(grid) = for (i, column) in grid.columns.enumerate() {
  let (_, x, y) = column.first()
  at(x - 6, y - data.rise - 6.75, rect(width: 12pt, height: 13.5pt, stroke: 0.4pt))
  if i == 0 or x - grid.columns.at(i - 1).first().at(1) > 20 {
    // A grey bar joins the boxes across the gap, so that they are seen to hold one number.
    if i > 0 { at(x - 16, y - data.rise - 6.75, rect(width: 10pt, height: 13.5pt, stroke: 0.4pt, fill: luma(190))) }
    for (value, x, y) in column { centred(x - 11, y, character(value)) }
  }
}

#let drawing(grid) = box({
  let first = grid.columns.first()
  let note = if grid.kind == "undetermined" { "or instead" }
    else if grid.kind == "id" { "Your id's digits" }
    else if grid.kind == "number" and grid.columns.last().first().first() == "/" {
      grid.label + " (after the first column, the top row is /)"
    } else { grid.label }
  let is-row = grid.kind in ("letter", "statements", "names")
  if grid.question > 0 {
    beside(0, if grid.kind == "letter" { 17 } else { 5 }, text(10pt, weight: "bold", str(grid.question)))
  }
  let indent = if grid.question == 0 { 9 } else { 4 + 5 * str(grid.question).len() }
  beside(indent, 5, fitted((grid.width - indent) * 1pt, note.trim("the ", at: start)))
  if grid.kind in ("number", "id") { digits(grid) }
  if is-row { for (value, x, y) in first { centred(x, y - 11.5, value) } }
  let rows = if grid.kind == "undetermined" { ((first.first(), "It cannot be determined"),) }
    else if grid.kind == "word" { first.zip(grid.options) }
    else if is-row and grid.kind != "letter" { grid.columns.map(x => x.last()).zip(grid.options) }
    else { () }
  for ((_, x, y), words) in rows { beside(x + 10, y, fitted((grid.width - x - 10) * 1pt, words)) }
  for (_, x, y) in grid.columns.join() { at(x - data.radius, y - data.radius, bubble()) }
})

#let drawings = data.grids.map(grid => at(grid.x, grid.y, drawing(grid)))

#let heading-of(each, width) = grid(
  columns: (1fr, auto),
  rows: (22pt, 22pt),
  align: horizon,
  column-gutter: 10pt,
  fitted(width - 140pt, text(14pt, weight: "bold", data.title)),
  align(right, text(11pt)[Answers to sheet #text(font: "DejaVu Sans Mono", weight: "bold", each.code)]),
  if each.name == "" { text(11pt)[Name #box(width: 1fr, stroke: (bottom: 0.5pt))] }
  else { fitted(width - 140pt, text(12pt, who(each))) },
  align(right, text(9pt)[Page #each.number of #each.last]),
)

#let example(number) = box(baseline: 2pt, stack(dir: ltr, ..number.clusters().map(x => {
  box(width: 9pt, height: 9pt, stroke: 0.4pt, align(center + horizon, character(x)))
})))

#let instructions(kinds) = text(8.5pt)[
  *Use this page only with the sheet that has its code.* Fill bubbles in fully, in pen or dark pencil:
  #box(baseline: 2pt, scale(80%, bubble(fill: black))).
  #if "number" in kinds [
    Work a number out, and write it from the first box, as in #example("-3.25"), with no commas. Then
    fill in one bubble under each box that you used, the sign's and the point's too.
  ] else if "id" in kinds [Write your id in the boxes, and fill in one bubble under each digit.]
  *Only the bubbles are read.*
  #if "statements" in kinds [Mark every statement T or F.]
  #if "names" in kinds [Mark every name yes or no.]
  To change a mark, erase it well, or cross it out and fill in another. Keep the four corners clean.
]

#for (i, each) in data.pages.enumerate() {
  if i > 0 { pagebreak() }
  for corner in each.corners {
    at(corner.x, corner.y, image(bytes(corner.svg), format: "svg", width: data.corner * 1pt))
  }
  let (first, second, _, last) = each.corners
  let (x, width) = (first.x + data.corner + 14, (second.x - first.x - data.corner - 28) * 1pt)
  at(x, first.y, block(width: width, heading-of(each, width)))
  at(x, last.y - 1, block(width: width, instructions(each.grids.map(i => data.grids.at(i).kind))))
  for index in each.grids { drawings.at(index) }
}
