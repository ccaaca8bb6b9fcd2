// A wave's method statement and toplines.
#import "report.typ": *
#show: report

#headline(data.headline)

= How this survey was done
#statements(data.design)
#if data.targets.len() > 0 [
  == Weighting targets
  #statements(data.targets)
]
#notes(data.notes)

= Results
#let bar(share) = if share != none {
  box(width: 100%, height: 7pt, radius: 2pt, fill: wash, align(left, box(width: calc.clamp(share, 0, 1) * 100%, height: 7pt, radius: 2pt, fill: rgb("#4270e0"))))
}

#for (number, question) in data.questions.enumerate(start: 1) {
  block(breakable: question.lines.len() > 20, above: 1.8em, {
    heading(level: 2)[#text(accent)[#number] #h(3pt) #question.title]
    if question.lines.len() > 0 {
      set text(9pt)
      table(
        columns: (1fr, 58mm, 19mm, 30mm),
        align: (left + horizon, left + horizon, right + horizon, right + horizon),
        table.header[Answer][][Estimate][95% interval],
        ..question.lines.map(line => (
          text(style: if line.summary { "italic" } else { "normal" }, line.label),
          [#bar(line.share)],
          text(weight: "bold", line.value),
          text(soft, line.interval),
        )).flatten(),
      )
    }
    block(above: 0.7em, text(8pt, soft, question.base))
  })
}
