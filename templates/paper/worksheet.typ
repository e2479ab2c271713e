// The sheets that students get. `data` holds no answers.
#import "parts.typ": *

#set document(title: data.title, date: none)
#set text(font: "Libertinus Serif", size: 11pt)
#set par(spacing: 0.85em)
#set page(paper: paper, margin: (x: 2.1cm, top: 1.9cm, bottom: 2.1cm))

// Screen readers move from heading to heading, so a tagged file has real ones.
#show heading: it => it.body
#let headline(level, size, body) = {
  let bold = text(size: size, weight: "bold", body)
  if data.tagged { heading(level: level, bold) } else { bold }
}

#let heading-of(sheet) = {
  grid(
    columns: (1fr, auto),
    gutter: 1em,
    align: horizon,
    {
      headline(1, 17pt, data.title)
      let facts = (data.date, data.total).filter(x => x != "")
      if facts.len() > 0 { linebreak() + facts.join("  ·  ") }
    },
    rect(inset: 7pt, radius: 3pt, stroke: 0.8pt)[
      Sheet code #h(0.4em) #text(font: "DejaVu Sans Mono", size: 14pt, weight: "bold", sheet.code)
    ],
  )
  v(1em)
  grid(
    columns: (auto, 1fr) + if data.date == "" { (auto, 4cm) },
    column-gutter: 0.7em,
    align: bottom,
    inset: (bottom: 3pt),
    stroke: (x, _) => if calc.odd(x) { (bottom: 0.5pt) },
    [Name], who(sheet), ..if data.date == "" { ([Date], []) },
  )
  if data.instructions != none {
    block(width: 100%, above: 1.4em, inset: 0.9em, stroke: 0.4pt, blocks(data.instructions))
  }
  v(1em)
}

#let section(title) = if title != "" {
  block(sticky: true, above: 1.4em, below: 1em, headline(2, 13pt, title))
}

#let answer-box(instruction, worth, wide) = block(breakable: false, width: 100%, {
  set align(right)
  if worth != "" { text(size: 9pt, "[" + worth + "]") + h(1fr) }
  [Answer]
  if instruction != "" { text(size: 9pt, fill: grey, ", as " + instruction) }
  h(0.6em)
  box(width: if wide { 6.5cm } else { 4cm }, height: 0.85cm, baseline: 35%, stroke: 0.6pt)
})

#let choices(item) = {
  let values = item.choices.map(choice => choice.value_typeset.map(span).join())
  if item.stacked { enum(numbering: "(A)", indent: 0.75em, number-align: start + top, ..values) }
  else { values.enumerate(start: 1).map(((i, x)) => box(numbering("(A) ", i) + x)).join(h(2em) + " ") }
}

// Figures that are choices share rows. Each comes after its heading.
#let gallery(parts) = {
  let is-narrow = parts.all(part => part.at("width", default: 0) < 170)
  let cells = parts.chunks(2).map(pair => block(breakable: false, blocks(pair)))
  grid(columns: (1fr,) * if is-narrow { 3 } else { 2 }, row-gutter: 1em, ..cells)
}

#let question(number, item, breakable: false) = block(breakable: breakable, width: 100%, inset: (left: 2em), below: 1.4em, {
  let is-in-section = data.sections.slice(0, number).any(title => title != "")
  place(dx: -2em, headline(if is-in-section { 3 } else { 2 }, 11pt)[#number.])
  let stem = item.prompt.len() - 2 * item.gallery
  blocks(item.prompt.slice(0, stem))
  if item.gallery > 0 { gallery(item.prompt.slice(stem)) }
  if item.note != "" { emph(item.note) }
  if item.gallery == 0 {
    choices(item)
    if item.working { v(if item.long { 0.8cm } else { 1.6cm }) }
  }
  answer-box(item.instruction, data.worth.at(number - 1), item.wide)
})

// A question stays on one page, unless its figures make it taller than that.
#let whole(number, item) = if item.gallery == 0 { question(number, item) } else {
  context {
    let room = (width: page.width - 4.2cm, height: page.height - 4cm)
    let is-tall = measure(question(number, item), width: room.width).height > room.height
    if is-tall and number > 1 { colbreak(weak: true) }
    question(number, item, breakable: is-tall)
  }
}

#let tables = if data.tables.len() > 0 {
  pagebreak()
  set text(size: 9.5pt)
  for each in data.tables { block(breakable: false, section(each.title) + blocks(each.body)) }
}

// Typst reuses what it has set only on pages of the same style. So all the sheets share one footer,
// which looks up whose page it is on. A blank page between two sheets has none.
#set page(footer: context {
  let code = query(selector(<sheet>).before(here())).last().value
  let (number, last) = (here(), label("last-" + code)).map(at => counter(page).at(at).first())
  set text(size: 9pt, fill: grey)
  if number <= last [Sheet #code #h(1fr) Page #number of #last]
})

#for (index, sheet) in data.sheets.enumerate() {
  if index > 0 { pagebreak(to: if data.duplex { "odd" }) }
  [#metadata(sheet.code)<sheet>]
  counter(page).update(1)
  heading-of(sheet)
  for (i, item) in sheet.questions.enumerate() {
    section(data.sections.at(i))
    whole(i + 1, item)
  }
  tables
  [#metadata(none)#label("last-" + sheet.code)]
}
