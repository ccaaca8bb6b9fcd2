// What reports share, on top of base.typ.
#import "base.typ": *

#let wash = rgb("#f3f5f8")

#let report(body) = {
  show: paper.with(title: data.title, subtitle: data.about, footer: data.footer)
  set par(leading: 0.62em)
  set list(marker: text(soft)[•], spacing: 0.8em)
  show heading.where(level: 2): set text(9.5pt, rgb("#182033"))
  show heading.where(level: 2): set block(above: 1.4em, below: 0.7em)
  body
}

// The few figures to see first: pairs of a label and a value.
#let headline(pairs) = if pairs.len() > 0 {
  block(fill: wash, radius: 4pt, inset: 10pt, width: 100%, breakable: false, grid(
    columns: (1fr,) * calc.clamp(pairs.len(), 3, 4),
    gutter: 10pt,
    align: bottom,
    ..pairs.map(((label, value)) => stack(spacing: 6pt, text(8pt, soft, label), text(12.5pt, weight: "bold", value))),
  ))
}

// Pairs of a label and a longer text, one to a line.
#let statements(pairs, label-width: 27mm) = grid(
  columns: (label-width, 1fr),
  inset: (y: 5pt),
  column-gutter: 8pt,
  ..pairs.map(((label, value)) => (grid.hline(stroke: rule), text(soft, label), value)).flatten(),
)

#let notes(items) = if items.len() > 0 {
  heading(level: 2)[Bear in mind]
  text(9pt, list(..items))
}
