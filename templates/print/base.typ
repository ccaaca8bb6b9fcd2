// What every PDF shares. A template starts:
//   #import "base.typ": *
//   #show: paper.with(title: data.title)

#let data = json(bytes(sys.inputs.data))

#let accent = rgb("#2c4cc0")
#let good = rgb("#0d6b4d")
#let bad = rgb("#b4232c")
#let soft = rgb("#566177")
#let rule = 0.5pt + rgb("#c5ccd8")

#let paper(title: "", subtitle: none, footer: none, flipped: false, body) = {
  set document(title: title)
  // Libertinus comes with typst. Scripts that it lacks, such as Arabic and Chinese, use the machine's fonts.
  set text(font: ("Noto Sans", "Helvetica Neue", "Liberation Sans", "Libertinus Serif"), size: 9.5pt, number-width: "tabular")
  set page(
    paper: "a4",
    flipped: flipped,
    margin: (x: 18mm, top: 16mm, bottom: 20mm),
    footer: context text(8pt, soft)[#footer #h(1fr) #counter(page).display("1 / 1", both: true)],
  )
  set table(stroke: (_, _) => (bottom: rule), inset: (x: 5pt, y: 4pt), fill: (_, y) => if y == 0 { rgb("#f3f5f8") })
  show table.cell.where(y: 0): set text(weight: "bold", size: 8.5pt)
  show heading: set text(11pt, accent)
  show heading: set block(above: 1.5em, below: 0.8em)
  block(below: 0.9em, text(17pt, weight: "bold", title))
  if subtitle != none { block(below: 1.5em, text(soft, subtitle)) }
  body
}

// Pairs of a label and a value, several to a line.
#let facts(pairs, columns: 4) = grid(
  columns: (1fr,) * columns,
  gutter: 10pt,
  ..pairs.map(((label, value)) => [#text(8pt, soft, label) \ #text(weight: "bold")[#value]]),
)

// A `TableView`, as a dict.
#let table-view(view) = table(
  columns: view.headers.map(_ => auto),
  align: view.numeric.map(numeric => if numeric { right } else { left }),
  table.header(..view.headers),
  ..view.rows.flatten(),
)
