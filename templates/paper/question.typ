// A question as it is asked, on a sheet or above its solution.
#import "parts.typ": *

#let zoom = data.zoom

#let choices(item) = {
  let values = item.choices.map(choice => choice.value_typeset.map(span).join())
  if item.stacked { enum(numbering: "(A)", indent: 0.75em, number-align: start + top, ..values) }
  else { values.enumerate(start: 1).map(((i, x)) => box(numbering("(A) ", i) + x)).join(h(2em) + " ") }
}

// Figures that are choices share rows. Each comes after its heading.
#let gallery(parts) = {
  let widest = calc.max(..parts.map(part => part.at("width", default: 0))) * zoom
  let across = if widest < 170 { 3 } else if zoom == 1 or widest < 240 { 2 } else { 1 }
  let cells = parts.chunks(2).map(pair => block(breakable: false, blocks(pair)))
  grid(columns: (1fr,) * across, row-gutter: 1em, ..cells)
}

#let asked(item) = {
  let stem = item.prompt.len() - 2 * item.gallery
  blocks(item.prompt.slice(0, stem))
  if item.gallery > 0 { gallery(item.prompt.slice(stem)) }
  if item.note != "" { emph(item.note) }
  if item.gallery == 0 { choices(item) }
}
