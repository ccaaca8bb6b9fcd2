"""A trend as one reader may see it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from samplestats import InputError
from samplestats.core.parameters import suggest
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from surveys.fieldwork.samples.panels import CASE_ID
from surveys.questionnaire.access import survey_to_read
from surveys.questionnaire.codebook import Codebook, Entry, codebook_of
from surveys.questionnaire.models import Kind, Survey
from surveys.trends.breaks.asked import as_asked
from surveys.trends.breaks.finding import Break, BreakFinder, Mark, crosses, unchosen
from surveys.trends.figures.cache import figures_for
from surveys.trends.figures.computing import Figures, Row, WaveFacts
from surveys.trends.models import Annotation, Grouping, MarkedBreak
from surveys.trends.notes import notes_on
from surveys.trends.query import NET, Query, has_trend, parse_query
from surveys.waves.access import waves_of
from surveys.waves.models import Release, Wave


@dataclass(frozen=True)
class Trend:
    query: Query
    waves: Sequence[Wave]
    facts: list[WaveFacts]
    estimates: list[Row]
    changes: list[Row]
    """From each wave that has answers to the next. Like those below, none crosses a break."""
    overall: list[Row]
    """From the first to the last, of three or more that are not split."""
    compared: list[Row]
    """Between the two waves that the query names."""
    tested: list[Row]
    """Those and the ones withheld from the reader, which count as tests all the same."""
    moves: list[Row]
    test: Row | None
    breaks: list[Break]
    levels: list[str]
    groups: list[str]
    notes: list[str]
    doubts: Sequence[str] = ()
    """Those of the notes that tell of a possible break."""


@dataclass(frozen=True)
class Reading:
    """A survey, opened by someone who may read it."""

    survey: Survey
    codebook: Codebook
    waves: list[Wave]
    editor: bool

    @property
    def questions(self) -> list[Entry]:
        counted = (entry for entry in self.codebook if has_trend(entry, editor=self.editor))
        return [entry for entry in counted if (entry.name, entry.kind) != (CASE_ID, Kind.TEXT)]

    @cached_property
    def groupings(self) -> dict[int, Grouping]:
        return {each.pk: each for each in Grouping.objects.filter(variable__survey=self.survey)}

    @cached_property
    def _annotations(self) -> list[Annotation]:
        return list(self.survey.annotations.select_related("variable").order_by("date", "pk"))

    def as_asked_in(self, wave: Wave, language: str = "") -> "Reading":
        """A later version's wording must not be put over this wave's answers."""
        return replace(self, codebook=codebook_of(self.survey, asked_in=wave.version_id, language=language))

    def name_of(self, entry: Entry) -> str:
        return self.codebook.references[entry.variable_id]

    def annotations(self, entry: Entry) -> list[Annotation]:
        return [each for each in self._annotations if each.variable_id in (None, entry.variable_id)]

    def may_offer(self, entry: Entry, code: str) -> bool:
        """Whether a menu may name this answer to the reader."""
        return self.editor or entry.is_worded(code) or entry.choices[code].get("n", 0) >= self.survey.smallest_cell

    def pair(self, wave_from: str, wave_to: str) -> tuple[int, int]:
        """The positions of two waves that are given by name, the earlier first."""
        names = [wave.name for wave in self.waves]
        for parameter, name in (("wave_from", wave_from), ("wave_to", wave_to)):
            if name not in names:
                raise InputError(parameter, f"must name a wave of this survey. {suggest(name, names)}")
        if wave_from == wave_to:
            raise InputError("wave_to", "is the wave that it is compared with. Choose two different waves.")
        first, second = sorted([names.index(wave_from), names.index(wave_to)])
        return first, second

    def query(self, *, wave_from: str = "", wave_to: str = "", moves: bool = False, **asked: Any) -> Query:
        """`asked` is what `parse_query` takes."""
        query = parse_query(self.codebook, editor=self.editor, **asked)
        own = self.groupings.get(query.question.variable_id)
        return replace(
            query,
            nets={NET + net["label"]: net["codes"] for net in own.nets_of(query.question)} if own else {},
            edges={e.variable_id: found.edges for e in query.entries if (found := self.groupings.get(e.variable_id))},
            compare=self.pair(wave_from, wave_to) if wave_from or wave_to else None,
            moves=moves,
        )

    def trend(self, *, waves: Sequence[Wave] | None = None, **asked: Any) -> Trend:
        """`asked` is what `query` takes. The trend runs over all waves, unless some are given."""
        (found,) = self._read([self.query(**asked)], self.waves if waves is None else waves, None)
        if isinstance(found, InputError):
            raise found
        return found

    def trends(
        self, queries: Sequence[Query], waves: Sequence[Wave], release: Release | None = None
    ) -> list[Trend | None]:
        """None for a question with too many different answers, which must not take a page of others down with it."""
        return [None if isinstance(found, InputError) else found for found in self._read(queries, waves, release)]

    def _read(
        self, queries: Sequence[Query], waves: Sequence[Wave], release: Release | None
    ) -> list[Trend | InputError]:
        found = figures_for(self.survey, self.codebook, queries, waves, release, editor=self.editor)
        variables, several = {entry.variable_id for query in queries for entry in query.entries}, len(waves) > 1
        finder = BreakFinder(
            waves=waves,
            asked=as_asked(self.codebook, variables)
            if several or len(self.codebook.versions) > 1
            else defaultdict(dict),
            marks=self._marks(variables, waves),
            declarations=list(self.survey.comparabilities.select_related("by")) if several else [],
            smallest_cell=self.survey.smallest_cell,
            language=self.codebook.language,
        )
        pairs = zip(queries, found, strict=True)
        return [each if isinstance(each, InputError) else self._trend(query, each, finder) for query, each in pairs]

    def _trend(self, query: Query, figures: Figures, finder: BreakFinder) -> Trend:
        own, facts, waves = query.question.variable_id, figures["waves"], finder.waves
        names = {entry.variable_id: self.name_of(entry) for entry in query.entries}
        breaks = finder.of_question(own, facts)
        breaks += [each for pk, name in names.items() if pk != own for each in finder.of_grouping(name, pk, facts)]
        doubts = [self._doubt(query, waves, *each) for each in unchosen(facts, breaks, self.survey.smallest_cell)]
        trend = self.shown(query, figures, waves, sorted(breaks, key=lambda each: each.after))
        pooled = [
            f"The {what} of {name} changed during {waves[at].name}. Answers from before and after are pooled."
            for pk, name in names.items()
            for at in figures["steps"]
            if (what := finder.changed_within(pk, facts[at]))
        ]
        return replace(trend, notes=[*trend.notes, *pooled, *doubts], doubts=doubts)

    def _marks(self, variables: set[int], waves: Sequence[Wave]) -> dict[int, list[Mark]]:
        """By variable. One on a wave that `waves` step over falls on the next of them."""
        marks: dict[int, list[Mark]] = defaultdict(list)
        place = {wave.pk: at for at, wave in enumerate(self.waves)}
        for each in MarkedBreak.objects.filter(variable__in=variables).order_by("pk") if len(waves) > 1 else ():
            earlier = sum(place[wave.pk] < place.get(each.wave_id, 0) for wave in waves)
            marks[each.variable_id].append((earlier, each.difference))
        return marks

    def _doubt(self, query: Query, waves: Sequence[Wave], without: int, other: int, codes: list[str]) -> str:
        answers = " or ".join(f"“{query.label_of(code)}”" for code in codes[:5])
        return (
            f"Nobody in {waves[without].name} answered {answers} to {self.name_of(query.question)}, though many in "
            f"{waves[other].name} did. If that was not offered, a change between them comes from the questionnaire, "
            "and an editor should mark a break."
        )

    def shown(self, query: Query, figures: Figures, waves: Sequence[Wave], breaks: list[Break]) -> Trend:
        """Without the figures that are withheld from the reader, or that cross a break."""
        fewest, facts, steps = self.survey.smallest_cell, figures["waves"], figures["steps"]
        estimates, moves = self._open(figures["estimates"]), self._open(figures["moves"])
        cells = {(row["wave"], row.get("group"), row.get("level")) for row in estimates}
        tested = [row for row in figures["changes"] if not crosses(breaks, row["wave_from"], row["wave_to"])]
        changes = [
            row
            for row in tested
            if all((row[end], row.get("group"), row.get("level")) in cells for end in ("wave_from", "wave_to"))
        ]
        withheld = len(estimates) < len(figures["estimates"]) or len(moves) < len(figures["moves"])
        levels, groups = ({row.get(key) for row in estimates} for key in ("level", "group"))
        if not self.editor:
            # The size of a filtered group is a cell too, and so are the few whom an answer led to this question.
            told = {row["wave"] for row in estimates}
            told |= {at for at, each in enumerate(facts) if each["asked"] >= fewest and not query.where}
            facts = [each if at in told else each | {"asked": 0} for at, each in enumerate(facts)]
        return Trend(
            query=query,
            waves=waves,
            facts=facts,
            estimates=estimates,
            changes=_between(changes, *pairwise(steps)),
            overall=_between(changes, (steps[0], steps[-1])) if len(steps) > 2 and not query.by else [],
            compared=_between(changes, query.compare),
            tested=_between(tested, query.compare),
            moves=[row for row in moves if not crosses(breaks, row["wave_from"], row["wave"])],
            test=figures["test"] if len(groups) > 1 else None,
            breaks=breaks,
            levels=[level for level in figures["levels"] if level in levels],
            groups=[group for group in figures["groups"] if group in groups],
            notes=notes_on([(waves[at], facts[at]) for at in steps], fewest if withheld else None, editor=self.editor),
        )

    def _open(self, rows: list[Row]) -> list[Row]:
        if self.editor:
            return rows
        return [{name: row[name] for name in row if name != "withheld"} for row in rows if not row["withheld"]]


def read_survey(by: User, survey_id: int) -> Reading:
    survey = survey_to_read(by, survey_id)
    # The waves are read first: an import that finishes in between adds only questions that no wave has yet.
    waves = waves_of(survey)
    return Reading(survey, codebook_of(survey), waves, editor=by.role_in(survey.team_id) in EDITORS)


def _between(changes: list[Row], *pairs: tuple[int, int] | None) -> list[Row]:
    wanted = set(pairs)
    return [row for row in changes if (row["wave_from"], row["wave_to"]) in wanted]
