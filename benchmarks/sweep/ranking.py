"""Features by their distance from their targets, worst first."""

from dataclasses import dataclass

import pandas as pd

from benchmarks.sweep.measuring import Cost, Costs
from benchmarks.timing import duration
from benchmarks.verdicts import verdict

TIMES, SHOWN = 10, 12
WHOLE_TABLES = (
    *("POST /api/v1/surveys/$survey/exports/", "POST /surveys/$survey/exports/"),
    *("POST /api/v1/datasets/of-survey/", "POST /datasets/of-survey/$survey/"),
    *("POST /api/v1/waves/$wave/people/erase/", "POST /surveys/waves/$wave/fieldwork/erase/"),
    *("POST /api/v1/responses/$response/erase/", "POST /surveys/responses/$response/erase/"),
)
"""Their job is every question of every response, and both grow."""


@dataclass(frozen=True)
class Timed:
    name: str
    usual: Cost
    large: Cost | None

    @property
    def furthest(self) -> tuple[str, float]:
        """Of its targets, the one that it is furthest from, and by what factor."""
        usual, large = self.usual, self.large
        targets = {duration(usual.target): usual.seconds / usual.target}
        if large:
            job = TIMES**2 if self.name in WHOLE_TABLES else TIMES
            targets[f"At most {job} times as long"] = large.seconds / usual.seconds / job
            if self.name.startswith("GET") and large.queries > usual.queries:
                targets["No more queries"] = large.queries / max(usual.queries, 1)
        return max(targets.items(), key=lambda each: each[1])


def ranked(usual: Costs, large: Costs) -> tuple[list[Timed], dict[str, str]]:
    """And those that were not reached at either size, with the reason."""
    unreached = {name: each for name, each in [*large.items(), *usual.items()] if isinstance(each, str)}
    timed = [Timed(name, each, large.get(name)) for name, each in usual.items() if name not in unreached]
    return sorted(timed, key=lambda each: -each.furthest[1]), unreached


def whole_list(timed: list[Timed], unreached: dict[str, str]) -> pd.DataFrame:
    def row(each: Timed) -> dict[str, object]:
        sizes = {"usual": each.usual} | ({"large": each.large} if each.large else {})
        costs = {
            f"{size} {what}": getattr(sizes[size], what)
            for what in ("seconds", "cpu", "first", "queries")
            for size in sizes
        }
        return {"feature": each.name, "target": each.furthest[0], "distance": each.furthest[1]} | costs

    return pd.DataFrame([*map(row, timed), *({"feature": name, "not reached": why} for name, why in unreached.items())])


def summary(timed: list[Timed], unreached: dict[str, str]) -> str:
    """A method has one row, for its worst interface."""
    worst: dict[str, Timed] = {}
    for each in timed:
        worst.setdefault(each.name.partition(" by ")[0], each)
    lines = ["| Feature | Usual size | Ten times that | Queries | Target |", "|---|--:|--:|--:|---|"]
    shown, rest = [*worst.values()][:SHOWN], [*worst.values()][SHOWN:]
    for each in shown:
        usual, large = each.usual, each.large
        queries = f"{usual.queries}, {large.queries}" if large else usual.queries
        times = f"{duration(usual.seconds)} | {duration(large.seconds) if large else ''}"
        lines.append(f"| `{each.name}` | {times} | {queries} | {verdict(*each.furthest)} |")
    missed = sum(each.furthest[1] > 1 for each in rest)
    tally = f"Of the other {len(rest)} calls and methods, {len(rest) - missed} meet their targets and {missed} miss."
    return "\n".join([*lines, "", f"{tally} {len(unreached)} calls were not reached."])
