// One result or several in full, or a dashboard's tiles.
#import "report.typ": *
#show: report

#let finding(section) = {
  block(inset: (left: 9pt, y: 3pt), stroke: (left: 2.5pt + accent), text(11pt, weight: "medium", section.summary))
  headline(section.headline)
}

#let chart(each) = block(breakable: false, above: 1.6em, {
  heading(level: 2, each.title)
  // A very tall chart is scaled down to fit a page.
  layout(size => {
    let picture = image.with(bytes(each.svg), format: "svg", alt: each.title)
    let tall = measure(picture(width: size.width)).height > 215mm
    if tall { picture(height: 215mm) } else { picture(width: 100%) }
  })
})

#let figures(view) = block(breakable: view.rows.len() > 14, above: 1.6em, {
  heading(level: 2, view.title)
  let small = view.headers.len() > 7
  set text(if small { 7.5pt } else { 8.5pt })
  show table.cell.where(y: 0): set text(if small { 7pt } else { 8pt })
  // Widths follow the longest cell, up to a point, so that a long label wraps and leaves the figures their room.
  let width(x) = calc.clamp(calc.max(..view.rows.map(row => row.at(x).len()), ..view.headers.at(x).split(regex("[ -]")).map(str.len)) + 3, 9, 36) * 1fr
  table(
    columns: range(view.headers.len()).map(width),
    align: (x, y) => (if view.numeric.at(x) { right } else { left }) + (if y == 0 { bottom } else { top }),
    inset: (x, _) => (left: if x > 0 and not view.numeric.at(x) { 10pt } else { 4pt }, right: 4pt, y: 3.5pt),
    table.header(..view.headers),
    ..view.rows.flatten(),
  )
  if view.cut != "" { block(above: 0.7em, text(8pt, soft)[#view.cut The Excel download has them all.]) }
})

#let in-two-columns(pairs) = grid(
  columns: (1fr, 1fr),
  column-gutter: 18pt,
  ..pairs.map(((label, value)) => block(width: 100%, inset: (y: 4pt), stroke: (top: rule), grid(
    columns: (auto, 1fr), column-gutter: 8pt, text(8.5pt, soft, label), align(right, text(8.5pt, value)),
  ))),
)

#let in-full(section, method) = {
  finding(section)
  notes(section.notes)
  for each in section.charts { chart(each) }
  if section.tables.len() + section.figures.len() > 0 { heading[Tables] }
  for view in section.tables { figures(view) }
  if section.figures.len() > 0 {
    block(breakable: section.figures.len() > 30)[== All figures
      #in-two-columns(section.figures)]
  }
  method
  if section.settings.len() > 0 {
    heading(level: 2)[Settings]
    text(8.5pt, statements(section.settings, label-width: 50mm))
  }
}

#let numbered(number, section) = {
  heading(text(13pt)[#number #h(4pt) #section.title])
  block(text(8.5pt, soft, section.about))
}

#if data.in_full and data.sections.len() == 1 {
  in-full(data.sections.first(), {
    heading[Method]
    for paragraph in data.methods.first().paragraphs { par(paragraph) }
  })
} else {
  heading[In brief]
  if data.sections.len() == 0 [Nothing is pinned to this dashboard.]
  grid(
    columns: (7mm, 1fr),
    inset: (y: 7pt),
    ..data.sections.enumerate(start: 1).map(((number, section)) => (
      grid.hline(stroke: rule),
      text(accent, weight: "bold", str(number)),
      [#text(weight: "bold", section.title) #if section.about != "" [\ #text(8pt, soft, section.about)] \ #section.summary #if data.in_full { headline(section.headline) }],
    )).flatten(),
  )
  for (number, section) in data.sections.enumerate(start: 1).filter(((_, section)) => section.about != "") {
    if data.in_full {
      pagebreak()
      numbered(number, section)
      in-full(section, none)
      continue
    }
    block(breakable: false, above: 2.4em, {
      numbered(number, section)
      finding(section)
      for each in section.charts { chart(each) }
    })
    for view in section.tables { figures(view) }
    notes(section.notes)
  }
  if data.methods.len() > 0 { heading(text(13pt)[Methods]) }
  for method in data.methods {
    heading(level: 2, method.tiles.join(" · "))
    par(text(8.5pt, method.paragraphs.join(" ")))
  }
}
