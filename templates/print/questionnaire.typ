#import "base.typ": *
#show: paper.with(title: data.title, subtitle: data.edition, footer: box(data.title + " · " + data.edition))
#set text(dir: if data.rtl { rtl } else { ltr })

// Instructions are in English, whatever the direction of the wording around them.
#let instruction(body) = text(8.5pt, dir: ltr, body)
#let route(words) = if words != "" {
  block(fill: rgb("#ebf0fe"), inset: (x: 6pt, y: 4pt), radius: 2pt, width: 100%, below: 7pt, sticky: true, instruction(text(accent, words)))
}
#let mark(round) = box(width: 9pt, height: 9pt, stroke: 0.7pt + soft, radius: if round { 50% } else { 1pt }, baseline: 1pt)
#let blank(width) = block(width: width, height: 16pt, stroke: (bottom: 0.6pt + soft), above: 4pt, below: 4pt)

#let answer(question) = if question.choices.len() > 0 {
  grid(
    columns: (auto, 1fr, auto),
    column-gutter: 7pt,
    row-gutter: 7pt,
    ..question.choices.map(choice => (
      mark(question.type == "select_one"),
      [#choice.label #h(4pt) #instruction(text(soft, choice.note))],
      text(8pt, soft, choice.code),
    )).flatten(),
  )
} else if question.type == "acknowledge" {
  mark(false)
} else if question.type != "note" {
  for _ in range(question.lines) { blank(if question.type == "text" { 100% } else { 45mm }) }
}

#let question(it) = block(breakable: it.choices.len() > 20 or it.label.len() > 1500, above: 16pt, width: 100%, {
  route(it.routing)
  grid(columns: (11mm, 1fr), text(weight: "bold", it.number), {
    text(10pt, weight: if it.type == "note" { "regular" } else { "bold" }, it.label)
    if it.type != "note" [#h(6pt) #box(text(7.5pt, soft, dir: ltr, it.name))]
    if it.hint != "" { block(above: 6pt, text(soft, it.hint)) }
    if it.how != "" { block(above: 6pt, instruction(emph(it.how))) }
    block(above: 8pt, answer(it))
  })
})

#let likert(it) = table(
  columns: (11mm, 3fr) + (1fr,) * it.choices.len(),
  align: (x, _) => horizon + if x > 1 { center } else { start },
  table.header([], [], ..it.choices.map(choice => text(7.5pt)[#choice.label \ #text(soft, weight: "regular", choice.code)])),
  ..it.rows.map(((number, label)) => (strong(number), label, ..it.choices.map(_ => mark(it.round)))).flatten(),
)

#for it in data.blocks {
  if it.kind == "section" {
    if it.label != "" { heading(it.label) } else { v(8pt) }
    if it.hint != "" { block(sticky: true, text(soft, it.hint)) }
    route(it.routing)
  } else if it.kind == "table" {
    likert(it)
  } else if it.kind == "aside" {
    block(above: 12pt, instruction(text(soft, it.text)))
  } else {
    question(it)
  }
}
