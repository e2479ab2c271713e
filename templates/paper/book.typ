// The course as a book.
#import "parts.typ": *
#import "lists.typ": roomy-items

#set document(title: data.title, date: none)
#set text(font: "Libertinus Serif", size: 11pt)
#set par(leading: 0.68em)
#set page(paper: paper, margin: (x: 2.9cm, top: 2.5cm, bottom: 2.2cm))

#v(28%)
#title(text(size: 30pt, weight: "regular", data.title))
#line(length: 100%, stroke: 0.7pt)
#text(size: 12pt)[
  Each section starts from a small problem, builds the idea, works an example and ends with questions to
  try. Their answers are at the back, with a glossary and an index.

  For more questions on a section, each drawn afresh, run the command below its title.
]

// A page is headed by the first section that starts on it, or else by the one that runs on.
#set page(numbering: "1", header: context {
  let names = heading.where(level: 1).or(heading.where(level: 2))
  let starting = query(names.after(here())).find(it => it.location().page() == here().page())
  if starting == none or starting.level == 2 {
    let named = if starting == none { query(names.before(here())).last() } else { starting }
    align(right, text(size: 9pt, fill: grey, named.body))
  }
})

#show heading.where(level: 1): it => {
  pagebreak(weak: true)
  block(above: 0pt, below: 1.4em, text(size: 22pt, weight: "regular", it.body))
}
#show heading.where(level: 2): it => block(
  sticky: true, above: 2.2em, below: 1em, width: 100%, stroke: (top: 0.7pt), inset: (top: 0.7em),
  text(size: 15pt, it.body),
)
#show heading.where(level: 3): it => block(sticky: true, above: 1.5em, below: 0.8em, it.body)
#show outline.entry.where(level: 1): it => { set block(above: 1.1em); strong(it) }
#outline(depth: 2, indent: 1em)

#let wanted = data.terms.map(term => term.uses.map(use => (use.first(), true))).join(default: ()).to-dict()

// A lead-in stays with its table or formula, and an answer with its working. If `whole`, so does every
// paragraph with the next. An anchor marks a block that the index names.
#let passage(parts, id: "", whole: false) = for (i, part) in parts.enumerate() {
  let next = parts.at(i + 1, default: (kind: none))
  let anchor = if id + "." + str(i) in wanted [#metadata(none)#label(id + "." + str(i))]
  if "heading" in part { heading(level: 3, outlined: false, spans(part.spans)) }
  else if "items" in part { anchor + block(roomy-items(part)) }
  else if "listing" in part { block(breakable: false, blocks((part,))) }
  else if part.kind == "table" {
    show table.cell: set align(horizon)
    show math.frac: it => text(top-edge: "bounds", bottom-edge: "bounds", math.display(it))
    block(breakable: part.rows.len() > 30, anchor + blocks((part,)))
  } else {
    let opens = part.kind == "paragraph" and type(part.spans.first()) != str and part.spans.len() < 5
    let leads = part.kind == "paragraph" and next.kind in ("table", "formula")
    let joined = whole and next.kind == "paragraph" and "heading" not in next
    block(sticky: next.kind != none and (opens or leads or joined), anchor + blocks((part,)))
  }
}

#let sections = data.chapters.map(chapter => chapter.sections).flatten()

#for chapter in data.chapters {
  heading(level: 1, chapter.number + "\u{2002}" + chapter.title)
  for section in chapter.sections {
    heading(level: 2, section.number + "\u{2002}" + section.title)
    block(sticky: true, text(size: 9pt, fill: grey, {
      if section.source != "" [In the books: #section.source. #h(1fr)]
      box(raw("srmdrill quiz section:" + section.id))
    }))
    passage(section.body, id: section.id)
    passage(section.questions, whole: true)
  }
}

#set text(size: 9.5pt)
#heading(level: 1)[Answers]
#for section in sections.filter(section => section.answers != ()) {
  heading(level: 3, outlined: false, section.number + "\u{2002}" + section.title)
  passage(section.answers)
}

#if data.terms != () {
  heading(level: 1)[Glossary]
  for term in data.terms { block(spacing: 0.8em, par(hanging-indent: 1.2em, spans(term.definition))) }

  heading(level: 1)[Index]
  [A page in bold defines the term. The others show its first uses.]
  let entry(term) = context par(hanging-indent: 1.2em, spacing: 0.6em, {
    let places = term.uses.map(((name, defines)) => (locate(label(name)), defines))
    let pages = places.dedup(key: ((place, _)) => place.page()).map(((place, defines)) => {
      link(place, (if defines { strong } else { text })(str(place.page())))
    })
    (term.name, ..pages).join(", ")
  })
  columns(2, data.terms.map(entry).join())
}
