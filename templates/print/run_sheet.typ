#import "base.typ": *

#show: paper.with(title: data.title, subtitle: data.summary + " Run the units in this order.", footer: data.footer, flipped: data.headers.len() > 7)

#let blank(label) = box(width: 100%, height: 10mm, stroke: (bottom: rule), text(8pt, soft, label))
#grid(columns: (1fr,) * 3, column-gutter: 5mm, blank("What is measured, and its unit"), blank("Run by"), blank("Date"))

#table(
  columns: data.headers.map(_ => auto) + (30mm, 1fr),
  stroke: rule,
  inset: (x: 7pt, y: 8pt),
  align: horizon,
  table.header(..data.headers, "Outcome", "Remarks"),
  ..data.rows.map(row => row + ("",)).flatten(),
)
