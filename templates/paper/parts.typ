// What the worksheet and the key share. docs/worksheets.md describes `data`.
#let data = json(bytes(sys.inputs.data))
#let paper = if data.paper == "a4" { "a4" } else { "us-letter" }
#let grey = luma(90)

// In large print, everything is this many times its usual size.
#let zoom = data.at("zoom", default: 1)

// Screen readers need real paragraphs, lists and emphasis, but Typst sets each of those afresh. A
// file with no tags has plain blocks that look the same, and that are reused from sheet to sheet.
#let tagged = data.at("tagged", default: true)
#let bold(body) = if tagged { strong(body) } else { text(weight: "bold", body) }
#let paragraph(body) = if tagged { body + parbreak() } else { block(breakable: false, body) }

// Text arrives as strings, which are never read as markup. Only srmdrill's own formula printer
// writes the `maths` strings, from numbers, signs and single words. In a tagged file, each has an
// `alt` for screen readers.
#let equation(source, part) = {
  set math.equation(alt: part.alt) if "alt" in part
  eval(source, mode: "math")
}

#let span(part) = {
  if type(part) == str { part }
  else if "bold" in part { bold(part.bold) }
  else if part.maths.len() < 30 { box(equation(part.maths, part)) } // Too short to break.
  else { equation(part.maths, part) }
}

// Set as inline maths at display size, because only inline maths can break across lines.
#let formula(part) = block(inset: (left: 1.5em, y: 0.25em), {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  equation("display(" + part.maths + ")", part)
})

#let spans(parts) = parts.map(span).join(default: "")

// What cannot wrap is shrunk to fit, if large print makes it too wide for the page.
#let fitted(body) = if zoom == 1 { body } else {
  layout(room => text(size: 1em * calc.min(1, 0.99 * room.width / measure(body).width), body))
}

#let data-table(part, fit: true) = {
  let (header, ..rows) = if "typeset" in part { part.typeset.map(row => row.map(spans)) }
    else { (part.header, ..part.rows) }
  let body = table(
    columns: header.len(),
    align: part.numeric.map(numeric => if numeric { right } else { left }),
    stroke: none,
    inset: (x: 0.7em, y: if "typeset" in part { 0.35em } else { 0.25em }),
    table.hline(stroke: 0.7pt),
    table.header(..header.map(bold)),
    table.hline(stroke: 0.4pt),
    ..rows.flatten(),
    table.hline(stroke: 0.7pt),
  )
  let can-wrap = zoom == 1 or not fit or part.rows.flatten().any(cell => cell.len() > 30)
  block(inset: (left: 1.5em), breakable: rows.len() > 12, if can-wrap { body } else { fitted(body) })
}

#let items(part) = block(inset: (left: 0.75em), if tagged {
  let marker(i) = part.items.at(i - 1).marker
  enum(numbering: marker, number-align: start + top, ..part.items.map(item => spans(item.spans)))
} else {
  context {
    let gap = calc.max(..part.items.map(item => measure(item.marker).width)) + 0.5em
    set block(spacing: par.leading, inset: (left: gap))
    for item in part.items { paragraph(h(-gap) + box(width: gap, item.marker) + spans(item.spans)) }
  }
})

#let listing(part) = block(inset: (left: 1.5em), fitted(raw(part.listing, block: true)))

// This is how many times its usual size a figure can be in a room of that size.
#let enlarged(part, width, height) = calc.min(zoom, width / 1pt / part.width, height / 1pt / part.height)

// In large print, a figure also takes the width of the indents.
#let drawing(part) = block(inset: (left: if zoom == 1 { 1.5em } else { -2em }), layout(room => image(
  bytes(part.svg), format: "svg", alt: part.alt, fit: "contain",
  width: part.width * 1pt * enlarged(part, room.width, room.height),
)))

// Three columns of lines set much faster than a cell for each row.
#let picture(part) = {
  set text(size: 0.85em)
  set par(leading: 0.35em)
  let marks(row) = row.marks + if row.note != "" { " ← " + row.note }
  let chart = stack(
    dir: ltr,
    spacing: 0.6em,
    part.rows.map(row => row.label).join("\n"),
    align(right, part.rows.map(row => row.count).join("\n")),
    part.rows.map(marks).join("\n") + "\n" + text(fill: grey, part.legend),
  )
  show figure: it => align(start, it.body)
  if "alt" in part { figure(alt: part.alt, numbering: none, chart) } else { chart }
}

// Typst makes a heading of this level 1.2 times as large as the text.
#let subheading(part) = {
  show heading: it => block(sticky: true, spacing: 1em, text(size: 1.1em / 1.2, it.body))
  heading(level: 2, numbering: none, spans(part.spans))
}

#let blocks(parts) = for part in parts {
  if "items" in part { items(part) }
  else if "listing" in part { listing(part) }
  else if "heading" in part { subheading(part) }
  else if part.kind == "paragraph" { paragraph(spans(part.spans)) }
  else if part.kind == "formula" { formula(part.spans.first()) }
  else if part.kind == "table" { data-table(part) }
  else if part.kind == "figure" { drawing(part) }
  else { picture(part) }
}

#let who(sheet) = sheet.name + if sheet.id != "" { " (" + sheet.id + ")" }
