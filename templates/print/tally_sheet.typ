#import "base.typ": *

#let blank(label, value) = box(width: 100%, height: 9mm, clip: true, inset: (top: 2pt), stroke: (bottom: rule))[#text(7pt, soft, label) \ #text(weight: "bold", value)]

// The lines fill whatever room is left, in as few columns as hold them.
#let lines(sheet) = layout(room => {
  let count = sheet.lines.len()
  let across = calc.min(calc.ceil(count / 40), if count > 300 { 6 } else { 4 })
  let down = calc.ceil(count / across)
  let height = calc.min((room.height - 8mm) / down, 8mm)
  let size = calc.min(height * 0.7, (10pt, 9pt, 8pt, 7pt, 5pt, 5pt).at(across - 1))
  set text(size)
  show table.cell.where(y: 0): set text(size * 0.85)
  grid(
    columns: (1fr,) * across,
    gutter: 2mm,
    ..sheet.lines.chunks(down).map(part => table(
      columns: (auto, 1fr, 1fr, auto, auto),
      rows: (7mm, height),
      stroke: rule,
      inset: (x: size * 0.25, y: 0pt),
      align: center + horizon,
      // A box for each word, so that a narrow column never breaks one.
      ..sheet.headers.map(header => header.split(" ").map(word => context box(width: measure(word).width + 1pt, word)).join(linebreak())),
      ..part.map(((items, accept, reject)) => (box(items), [], [], text(good, accept), text(bad, reject))).flatten(),
    )),
  )
})

#for sheet in data.sheets {
  show: paper.with(title: "Tally sheet: " + sheet.plan, footer: data.title)
  block(text(8.5pt)[#sheet.how #text(weight: "bold", sheet.note)])
  grid(columns: (1fr,) * 3, column-gutter: 5mm, row-gutter: 2mm, ..data.fields.map(((label, value)) => blank(label, value)))
  block(height: 1fr, width: 100%, lines(sheet))
  grid(columns: (1fr,) * 3, column-gutter: 5mm, blank("Accept or reject", ""), blank("At item", ""), blank("Signature", ""))
}
