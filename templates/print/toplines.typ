// A wave's news, method statement and toplines.
#import "report.typ": *
#show: report

#headline(data.headline)

#if data.changed != none [
  = What changed
  #data.changed
  #if data.moved.len() > 0 { statements(data.moved, label-width: 62mm) }
]

= How this survey was done
#statements(data.design)
#if data.targets.len() > 0 [
  == Weighting targets
  #statements(data.targets)
]
#notes(data.notes)

= Results
#let earlier = data.waves.slice(0, -1)
#let tracked = earlier.len() > 0
#if tracked { text(8pt, soft)[
  Under a figure is its 95% interval. A change is since #earlier.last(), in percentage points for a share. It is in bold if its interval leaves out zero,
  which chance alone does to about one in twenty. #if data.changed != none [“What changed” is stricter, since it allows for testing many questions at once.]
] }
#let under(figure, interval) = [#figure#if interval != "" [\ #text(7.5pt, soft, interval)]]
#let bar(share) = if share != none {
  box(width: 100%, height: 7pt, radius: 2pt, fill: wash, align(left, box(width: calc.clamp(share, 0, 1) * 100%, height: 7pt, radius: 2pt, fill: rgb("#4270e0"))))
}

#for (number, question) in data.questions.enumerate(start: 1) {
  block(breakable: question.lines.len() > 20, above: 1.8em, {
    heading(level: 2)[#text(accent)[#number] #h(3pt) #question.title]
    if question.lines.len() > 0 {
      set text(9pt)
      let label(line) = text(style: if line.summary { "italic" } else { "normal" }, line.label)
      if tracked {
        table(
          columns: (1fr, 26mm, ..earlier.map(_ => 19mm), 25mm, 25mm),
          align: (x, _) => horizon + if x < 2 { left } else { right },
          table.header([Answer], [], ..data.waves, [Change]),
          ..question.lines.map(line => (
            label(line),
            [#bar(line.share)],
            ..line.past.values.map(value => text(soft, value)),
            under(strong(line.value), line.interval),
            under(text(weight: if line.past.clear { "bold" } else { "regular" }, line.past.change), line.past.interval),
          )).flatten(),
        )
      } else {
        table(
          columns: (1fr, 58mm, 19mm, 30mm),
          align: (x, _) => horizon + if x < 2 { left } else { right },
          table.header[Answer][][Estimate][95% interval],
          ..question.lines.map(line => (label(line), [#bar(line.share)], strong(line.value), text(soft, line.interval))).flatten(),
        )
      }
    }
    block(above: 0.7em, text(8pt, soft, (question.base, ..question.breaks).join(linebreak())))
  })
}
