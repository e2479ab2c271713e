// The instructor's key: a grid for marking by hand, then each sheet's solutions.
// A large class is set in batches, so either `data.grid` or `data.sheets` may be empty.
#import "parts.typ": *
#import "question.typ": *

#set document(title: "Key: " + data.title, date: none)
#set text(font: "Libertinus Serif", size: 9.5pt)
#set par(spacing: 0.75em, leading: 0.55em, linebreaks: "simple")
#set page(paper: paper, margin: (x: 1.7cm, y: 1.7cm))

// Screen readers move from heading to heading, so a tagged file has real ones.
#show heading: it => it.body
#let headline(level, size, body) = {
  let bold = text(size: size, weight: "bold", body)
  if data.tagged { heading(level: level, bold) } else { bold }
}

// Typst sets plain bold text faster, and only a tagged file needs real emphasis.
#let strong = if data.tagged { strong } else { text.with(weight: "bold") }

#let title(body) = block(below: 1em, headline(1, 15pt, body))
#let typeset(line) = line.map(span).join()
#let footer(body) = text(size: 8pt, fill: grey, body)

#if data.grid.len() > 0 {
  let count = data.grid.first().answers.len()
  page(footer: footer("Marking grid"), {
    title("Key: " + data.title)
    text(fill: grey, (data.date, data.total, "Seed " + data.seed).filter(x => x != "").join("  ·  "))
    set text(size: 8.5pt)
    for numbers in range(count).chunks(10) {
      table(
        columns: numbers.len() + 1,
        align: (x, _) => if x == 0 { left } else { right },
        stroke: none,
        inset: (x: 5pt, y: 3pt),
        fill: (_, y) => if calc.odd(y) { luma(238) },
        table.header(strong[Sheet], ..numbers.map(i => {
          strong[Q#(i + 1)]
          if data.total != "" { linebreak() + text(size: 7pt, fill: grey, data.worth.at(i)) }
        })),
        ..data.grid.map(row => (
          strong(row.code) + " " + who(row),
          ..numbers.map(i => {
            row.answers.at(i)
            if row.margins.at(i) != "" { linebreak() + text(size: 7pt, fill: grey, row.margins.at(i)) }
          }),
        )).flatten(),
      )
    }
  })
}

#let solution(number, item) = block(
  breakable: item.asked != none, width: 100%, stroke: (top: 0.4pt), inset: (top: 0.6em), below: 1em,
  {
    headline(2, 9.5pt, str(number) + ". " + item.title)
    text(fill: grey, "  " + (item.family, data.worth.at(number - 1)).filter(x => x != "").join(", "))
    if item.stacked { parbreak() } else { h(1fr) + " " }
    box({
      strong("Answer: " + typeset(item.answer_typeset))
      if item.accept != "" { " (accept " + item.accept + ")" }
    })
    parbreak()
    if item.asked != none {
      block(width: 100%, inset: (left: 0.8em, y: 0.2em), stroke: (left: 1.5pt + luma(190)), asked(item.asked))
    }
    blocks(item.solution)
    let slips = item.slips.map(slip => {
      "If they wrote " + strong(typeset(slip.value_typeset))
      ", they " + typeset(slip.mistake_typeset) + "."
    })
    if item.picture.len() > 0 {
      grid(columns: (auto, 1fr), gutter: 1.5em, blocks(item.picture), slips.join(linebreak()))
    } else {
      slips.join(linebreak())
    }
  },
)

// Typst reuses what it has set only on pages of the same style, so all the sheets share one footer.
#let sheet-footer = context {
  footer("Key to sheet " + query(selector(<sheet>).before(here())).last().value)
}

#for sheet in data.sheets {
  page(footer: sheet-footer, {
    [#metadata(sheet.code)<sheet>]
    title("Sheet " + sheet.code + "  " + who(sheet))
    for (i, item) in sheet.questions.enumerate() { solution(i + 1, item) }
  })
}
