// The sheets that students get. `data` holds no answers.
#import "parts.typ": *
#import "question.typ": *

#set document(title: data.title, date: none)
#set text(font: "Libertinus Serif", size: 11pt * zoom)
#set par(spacing: 0.85em)
#let margin = if zoom > 1 { 1.6cm } else { 2.1cm }
#set page(paper: paper, margin: (x: margin, top: 1.9cm, bottom: 2.1cm))

// Large print has no small or grey text.
#let (small, faint) = if zoom > 1 { (11pt * zoom, black) } else { (9pt, grey) }

// Screen readers move from heading to heading, so a tagged file has real ones.
#show heading: it => it.body
#let headline(level, size, body) = {
  let bold = text(size: size * zoom, weight: "bold", body)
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
      Sheet code #h(0.4em) #text(font: "DejaVu Sans Mono", size: 14pt * zoom, weight: "bold", sheet.code)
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
  if data.bubbles != "" { block(above: 1.4em, text(weight: "bold", data.bubbles)) }
  if data.instructions != none {
    block(width: 100%, above: 1.4em, inset: 0.9em, stroke: 0.4pt, blocks(data.instructions))
  }
  v(1em)
}

#let section(title) = if title != "" {
  block(sticky: true, above: 1.4em, below: 1em, headline(2, 13pt, title))
}

#let answer-box(room, instruction, worth, wide) = block(breakable: false, width: 100%, inset: (top: room), {
  set align(right)
  if worth != "" { text(size: small, "[" + worth + "]") + h(1fr) }
  [Answer]
  if instruction != "" { text(size: small, fill: faint, ", as " + instruction) }
  h(0.6em)
  box(width: if wide { 6.5cm } else { 4cm } * calc.min(zoom, 1.5), height: 0.85cm * zoom, baseline: 35%, stroke: 0.6pt)
})

#let question(number, item, breakable: false) = block(breakable: breakable, width: 100%, inset: (left: 2em), below: 1.4em, {
  let is-in-section = data.sections.slice(0, number).any(title => title != "")
  place(dx: -2em, headline(if is-in-section { 3 } else { 2 }, 11pt)[#number.])
  asked(item)
  answer-box(data.rooms.at(number - 1) * 1cm, item.instruction, data.worth.at(number - 1), item.wide)
})

// Large print turns the page for a figure, a table or a listing that is much larger that way.
#let is-wide(item) = zoom > 1 and item.gallery == 0 and item.prompt.any(part => {
  let (across, down) = (page.width - 2 * margin, page.height - 4cm)
  let indent = 2em.to-absolute()
  if part.kind == "figure" {
    enlarged(part, page.height - 2 * margin, page.width - 4cm) > 1.15 * enlarged(part, across, down)
  } else if part.kind == "table" {
    measure(data-table(part, fit: false)).width > 1.05 * (across - indent)
  } else {
    "listing" in part and measure(raw(part.listing, block: true)).width > across - 1.5 * indent
  }
})

// A question stays on one page, unless it is taller than that. Only one that may be is measured.
#let whole(number, item) = {
  let headed(body) = section(data.sections.at(number - 1)) + body
  if zoom == 1 and item.gallery == 0 and data.rooms.at(number - 1) < if item.long { 6 } else { 12 } {
    return headed(question(number, item))
  }
  context if is-wide(item) { page(flipped: true, headed(question(number, item, breakable: true))) } else {
    let height = measure(question(number, item), width: page.width - 2 * margin).height
    let is-tall = height > page.height - 4cm
    if is-tall and number > 1 { colbreak(weak: true) }
    headed(question(number, item, breakable: is-tall))
  }
}

#let tables = if data.tables.len() > 0 {
  set page(flipped: true) if zoom > 1
  pagebreak(weak: true)
  set text(size: if zoom > 1 { small } else { 9.5pt })
  for each in data.tables { block(breakable: zoom > 1, section(each.title) + blocks(each.body)) }
}

// Typst reuses what it has set only on pages of the same style. So all the sheets share one footer,
// which looks up whose page it is on.
#set page(footer: context {
  let code = query(selector(<sheet>).before(here())).last().value
  let (number, last) = (here(), label("last-" + code)).map(at => counter(page).at(at).first())
  set text(size: calc.min(small, 16pt), fill: faint)
  [Sheet #code #h(1fr) Page #number of #last]
})

// These tell srmdrill how long each sheet is, so that it can add blank pages to the shorter ones.
#context {
  set document(keywords: query(<sheet>).map(x => "starts at page " + str(x.location().page()))) if not data.tagged
}

#for (index, sheet) in data.sheets.enumerate() {
  if index > 0 { pagebreak() }
  [#metadata(sheet.code)<sheet>]
  counter(page).update(1)
  heading-of(sheet)
  for (i, item) in sheet.questions.enumerate() { whole(i + 1, item) }
  tables
  [#metadata(none)#label("last-" + sheet.code)]
}
