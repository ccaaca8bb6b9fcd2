"""A wave's report for a client: its news, its method and every question. Small cells are withheld, whoever asks."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import IO, Any

from django.utils.formats import date_format

from analysis.dashboards.sources.trends import METHOD, read_as_viewer
from samplestats.core.display import figure, percent
from samplewise.documents.pdf import render_pdf
from surveys.fieldwork.cases.rates import earlier_losses, response_rates, states_in
from surveys.questionnaire.models import Kind
from surveys.trends.movements import Changes
from surveys.trends.services import Reading
from surveys.trends.tables.banners import Table, notes_of, tabled_questions, tables_of
from surveys.trends.tables.history import History, history_of
from surveys.trends.tables.workbook import workbook_of
from surveys.waves.designs import design_of
from surveys.waves.models import Release, Wave
from surveys.waves.snapshots import Facts, read_release, read_snapshots
from surveys.weighting.scheme import Margin

_OF_THE_MARGIN = "The margin of error above is half the widest interval among the questions with the largest base."


@dataclass(frozen=True)
class Toplines:
    wave: Wave
    release: Release | None
    without_dont_know: bool
    language: str
    footer: str

    @cached_property
    def reading(self) -> Reading:
        return read_as_viewer(self.wave.survey).as_asked_in(self.wave, self.language)

    @cached_property
    def history(self) -> History:
        """An earlier release stands alone, since trends follow the latest."""
        if self.release:
            return History()
        return history_of(self.reading, self.wave, self.tables, without_dont_know=self.without_dont_know)

    @cached_property
    def tables(self) -> list[Table]:
        options: dict[str, Any] = {"without_dont_know": self.without_dont_know, "release": self.release}
        return tables_of(self.reading, self.wave, tabled_questions(self.reading), **options)

    @property
    def standing(self) -> str:
        return str(self.release or self.wave.standing)

    def write_xlsx(self, file: IO[bytes]) -> None:
        file.write(workbook_of(self.wave, self.standing, self.tables, without_dont_know=self.without_dont_know))

    def write_pdf(self, file: IO[bytes]) -> None:
        wave, columns = self.wave, ["stratum", "cluster"]
        facts, units = read_release(self.release, columns) if self.release else read_snapshots([wave], columns)[0]
        strata = len(units["stratum"].drop_null().unique())
        clusters = len(units.select(columns).to_pandas().dropna(subset="cluster").drop_duplicates())
        rates, history = response_rates(states_in(wave)), self.history
        left_out = (
            ["“Don't know”, “refused” and “not applicable” are left out of every base."]
            if self.without_dont_know
            else []
        )
        headline = [("Responses", f"{facts.rows:,}"), *_margin(self.tables)]
        headline += [("Response rate", percent(rates.values["rr3"]))] if rates and rates.values["rr3"] else []
        unknown = "Not known. It needs a sample that was drawn here, with an outcome for each case."
        data = {
            "title": wave.survey.name,
            "about": " · ".join(filter(None, [wave.name, "Topline results", self.standing])),
            "footer": self.footer,
            "headline": [*headline, ("Questions", str(len(self.tables)))],
            "waves": [each.name for each in (*history.earlier, wave)],
            "changed": history.changes and history.changes.summary,
            "moved": _news(history.changes) if history.changes else [],
            "design": [
                ("Fieldwork", _fieldwork(wave, facts)),
                ("Sample", _sample(wave, strata, clusters)),
                ("Weighting", _weighting(wave, facts)),
                ("Response rate", f"{rates.summary} {earlier_losses(wave)}" if rates else unknown),
                ("Estimates", " ".join([*METHOD, _OF_THE_MARGIN])),
            ],
            "targets": [(margin.name, _targets(margin, self.reading)) for margin in facts.weighted_to],
            "notes": [*dict.fromkeys([*notes_of(self.tables), *history.notes]), *left_out],
            "questions": [_question(table, history) for table in self.tables],
        }
        file.write(render_pdf("toplines.typ", data))


def _margin(tables: Sequence[Table]) -> list[tuple[str, str]]:
    """The widest, over the questions with the largest base."""
    most = max((table.n for table in tables), default=0)
    cells = [line["cells"][0] for table in tables if table.n == most for line in table.lines if line["level"]]
    halves = [(cell["upper"] - cell["lower"]) / 2 for cell in cells if cell["lower"] is not None and cell["se"]]
    return [("Margin of error, at most", f"±{max(halves) * 100:.1f} points")] if halves else []


def _news(changes: Changes) -> list[tuple[str, str]]:
    moved = [(each.trend.query.question.title, each.sentence) for each in changes.real]
    return moved + [(entry.title, f"Not compared: the {found.what} changed.") for _, entry, found in changes.broken]


def _fieldwork(wave: Wave, facts: Facts) -> str:
    days = [date_format(day) for day in dict.fromkeys([wave.starts_on, wave.ends_on]) if day]
    when = f"From {days[0]}, and still open." if days and wave.is_open else f"{' to '.join(days)}."
    # A rare mode is typed by one sender, and may be their own words.
    modes = [f"{mode} ({n:,})" for mode, n in facts.modes.items() if mode and n >= wave.survey.smallest_cell]
    return (when if days else "Its dates were not recorded.") + (f" Mode: {', '.join(modes)}." if modes else "")


def _sample(wave: Wave, strata: int, clusters: int) -> str:
    parts = [f"{count:,} {name}" for name, count in (("clusters", clusters), ("strata", strata)) if count > 1]
    design = f"The responses come from {' in '.join(parts)}." if parts else "It is taken as a simple random sample."
    opt_in = "Respondents chose to take part, so the intervals rest on a model. " if wave.opt_in else ""
    return opt_in + design + (f" It continues the sample of {wave.continues}." if wave.continues_id else "")


def _weighting(wave: Wave, facts: Facts) -> str:
    design = design_of(wave)
    said = ["Each response has a design weight."] if design and design.sources.get("weight") else []
    if facts.weighted_to:
        names = ", ".join(margin.name for margin in facts.weighted_to)
        limits = f", within limits of {' and '.join(map(figure, facts.scheme.bounds))}" if facts.scheme.bounds else ""
        said.append(f"The weights are raked to the targets below for {names}{limits}.")
    return " ".join(said) or "None. Every response counts the same."


def _targets(margin: Margin, reading: Reading) -> str:
    entries = [entry for entry in reading.codebook if entry.variable_id == margin.variable]
    words = {label: entry.label_of(code) for entry in entries for code, label in entry.labels.items()}
    targets = [each.model_copy(update={"label": words.get(each.label, each.label)}) for each in margin.targets]
    groups = margin.model_copy(update={"targets": targets}).categories().items()
    return ", ".join(f"{label} {percent(sum(each.target for each in group) / margin.total)}" for label, group in groups)


def _question(table: Table, history: History) -> dict[str, Any]:
    lines = [
        {"label": line["label"], "summary": line["summary"], "share": cell["estimate"] if line["level"] else None}
        | {"value": cell["value"], "interval": cell["interval"], "past": asdict(history.of(table, line["level"]))}
        for line in table.lines
        if (cell := line["cells"][0])
    ]
    several = " Several answers were allowed." if table.entry.kind == Kind.CHOICES else ""
    base = f"{table.n:,} answered, of {table.asked:,} asked.{several}"
    return {
        "title": table.entry.title,
        "lines": lines,
        "breaks": history.breaks_in(table),
        "base": base if lines else "Not asked, or too few answers to show.",
    }
