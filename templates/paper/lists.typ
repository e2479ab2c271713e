// The lists of a lesson and of the book.
#import "parts.typ": span

// A marker runs into its line, so that it stays level with the words beside a tall formula.
#let roomy-items(part) = for item in part.items {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  show math.frac: math.display
  let gap = if item.marker.clusters().len() > 1 { 2em } else { 1em }
  block(inset: (left: 0.75em), spacing: 0.8em, par(
    hanging-indent: gap, box(width: gap, item.marker) + item.spans.map(span).join(),
  ))
}
