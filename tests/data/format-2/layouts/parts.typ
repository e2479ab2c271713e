// What the worksheet and the key share. docs/worksheets.md describes `data`.
#let data = json(bytes(sys.inputs.data))
#let paper = if data.paper == "a4" { "a4" } else { "us-letter" }
#let grey = luma(90)

// Text arrives as strings, which are never read as markup. Only srmdrill's own formula printer
// writes the `maths` strings, from numbers, signs and single words.
#let span(part) = {
  if type(part) == str { part }
  else if "bold" in part { strong(part.bold) }
  else if part.maths.len() < 30 { box(eval(part.maths, mode: "math")) } // Too short to break.
  else { eval(part.maths, mode: "math") }
}

// Set as inline maths at display size, because only inline maths can break across lines.
#let formula(part) = block(inset: (left: 1.5em, y: 0.25em), {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  eval("display(" + part.maths + ")", mode: "math")
})

#let spans(parts) = parts.map(span).join(default: "")

#let data-table(part) = {
  let (header, ..rows) = if "typeset" in part { part.typeset.map(row => row.map(spans)) }
    else { (part.header, ..part.rows) }
  block(inset: (left: 1.5em), table(
    columns: header.len(),
    align: part.numeric.map(numeric => if numeric { right } else { left }),
    stroke: none,
    inset: (x: 0.7em, y: if "typeset" in part { 0.35em } else { 0.25em }),
    table.hline(stroke: 0.7pt),
    ..header.map(strong),
    table.hline(stroke: 0.4pt),
    ..rows.flatten(),
    table.hline(stroke: 0.7pt),
  ))
}

#let items(part) = block(inset: (left: 0.75em), enum(
  numbering: i => part.items.at(i - 1).marker,
  number-align: start + top,
  ..part.items.map(item => spans(item.spans)),
))

#let listing(part) = block(inset: (left: 1.5em), raw(part.listing, block: true))

#let drawing(part) = block(inset: (left: 1.5em), layout(room => image(
  bytes(part.svg), format: "svg", alt: part.alt, width: calc.min(part.width * 1pt, room.width),
)))

// Three columns of lines set much faster than a cell for each row.
#let picture(part) = {
  set text(size: 0.85em)
  set par(leading: 0.35em)
  let marks(row) = row.marks + if row.note != "" { " ← " + row.note }
  stack(
    dir: ltr,
    spacing: 0.6em,
    part.rows.map(row => row.label).join("\n"),
    align(right, part.rows.map(row => row.count).join("\n")),
    part.rows.map(marks).join("\n") + "\n" + text(fill: grey, part.legend),
  )
}

#let blocks(parts) = for part in parts {
  if "items" in part { items(part) }
  else if "listing" in part { listing(part) }
  else if "heading" in part { block(sticky: true, text(size: 1.1em, spans(part.spans))) }
  else if part.kind == "paragraph" { spans(part.spans) + parbreak() }
  else if part.kind == "formula" { formula(part.spans.first()) }
  else if part.kind == "table" { data-table(part) }
  else if part.kind == "figure" { drawing(part) }
  else { picture(part) }
}

#let who(sheet) = sheet.name + if sheet.id != "" { " (" + sheet.id + ")" }
