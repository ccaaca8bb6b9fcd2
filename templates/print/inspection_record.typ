#import "base.typ": *
#show: paper.with(title: data.title, footer: data.footer)

#let tone = (success: good, error: bad).at(data.standing.tone, default: soft)
#block(width: 100%, stroke: 1.5pt + tone, radius: 4pt, inset: 10pt, below: 1.4em)[
  #text(15pt, tone, weight: "bold", data.standing.headline) \
  #data.standing.detail
]
#facts(data.facts)

#for part in data.tables {
  heading(part.title)
  table(
    columns: range(part.headers.len()).map(at => if at == 1 { 1fr } else { auto }),
    table.header(..part.headers),
    ..part.rows.flatten(),
  )
}
