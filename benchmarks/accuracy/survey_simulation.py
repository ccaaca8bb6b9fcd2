"""Coverage, false alarms and power of simulated polls: `python -m benchmarks.accuracy.survey_simulation [POLLS]`.

Each poll is drawn, weighted, estimated and ranked by the code that the site runs, with its rows kept in memory.
"""

import os
import sys
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import django
import numpy as np
import pandas as pd
import pyarrow as pa

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
django.setup()

from samplestats.surveys.field.drawing import draw_sample  # noqa: E402
from surveys.questionnaire.codebook import Codebook, Entry  # noqa: E402
from surveys.questionnaire.models import Kind, Survey  # noqa: E402
from surveys.trends.figures.computing import compute  # noqa: E402
from surveys.trends.figures.rows import joined  # noqa: E402
from surveys.trends.movements import ranked  # noqa: E402
from surveys.trends.query import Query  # noqa: E402
from surveys.trends.services import Reading  # noqa: E402
from surveys.waves.columns import column_name  # noqa: E402
from surveys.waves.models import Wave  # noqa: E402
from surveys.waves.snapshots import weighted  # noqa: E402
from surveys.weighting.checking import scheme_from  # noqa: E402

PEOPLE, AREAS, REGIONS = 120_000, 2_000, 5
SHARES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.5, 0.6, 0.7, 0.8, 0.9)
_AGES, _SEXES = ["young", "middle", "old"], ["F", "M"]


@dataclass(frozen=True)
class Scenario:
    name: str
    draw: Mapping[str, Any]
    """What `draw_sample` is given."""
    raked: bool = False
    """The young and men then respond less often, and each wave is raked to age and sex."""
    panel: bool = False
    shares: tuple[float, ...] = SHARES
    shift: float = 0
    """Added to the first question's share in the second wave."""


_CLUSTERED = {"strata": "region", "clusters": "area"}
UNMOVED = [
    Scenario("Simple random, 1,000", {"n": 1000}),
    Scenario("Stratified, raked, about 1,100", {"n": 1700, "strata": "region"}, raked=True),
    Scenario("Two-stage, raked, about 1,100, 25 df", {"n": 1710, "per_cluster": 57, **_CLUSTERED}, raked=True),
    Scenario("Two-stage panel, 1,000, 95 df", {"n": 1000, "per_cluster": 10, **_CLUSTERED}, panel=True),
]
BEYOND = [
    Scenario("Simple random, 100", {"n": 100}),
    Scenario("Two-stage, 500, 5 df", {"n": 500, "per_cluster": 50, **_CLUSTERED}),
    Scenario("Simple random, 1,000, shares of 1 to 5%", {"n": 1000}, shares=(0.01, 0.02, 0.03, 0.04, 0.05) * 2),
]
SHIFTED = Scenario(
    "Simple random, 3,000, one share from 47.5 to 52.5%", {"n": 3000}, shares=(0.475, *SHARES[1:]), shift=0.05
)


@dataclass
class Tally:
    covered: list[bool] = field(default_factory=list)
    changes_covered: list[bool] = field(default_factory=list)
    false_alarms: list[bool] = field(default_factory=list)
    found: list[bool] = field(default_factory=list)


def _population(scenario: Scenario, rng: np.random.Generator) -> tuple[pd.DataFrame, list[np.ndarray]]:
    """The frame, and each wave's answers by question. Opinions go with age, sex and area, and partly last."""
    area, age, sex = np.arange(PEOPLE) % AREAS, rng.integers(3, size=PEOPLE), rng.integers(2, size=PEOPLE)
    count = len(scenario.shares)
    lasting = rng.normal(0, 0.25, (count, AREAS))[:, area] + 0.4 * age + 0.3 * sex + rng.normal(0, 0.8, (count, PEOPLE))
    answers = []
    for shift in (0, scenario.shift):
        lean = lasting + rng.normal(0, 0.6, lasting.shape)
        shares = np.add(scenario.shares, [shift] + [0] * (count - 1))
        answers.append(np.array([row < np.quantile(row, share) for row, share in zip(lean, shares, strict=True)]))
    return pd.DataFrame({"region": area % REGIONS, "area": area, "age": age, "sex": sex}), answers


def _entry(number: int, name: str, codes: list[str]) -> Entry:
    return Entry(number, name, Kind.CHOICE, "", {code: {"code": code, "label": code} for code in codes})


def _wave_rows(frame: pd.DataFrame, drawn: pd.DataFrame, answers: np.ndarray, entries: list[Entry]) -> pa.Table:
    rows = drawn["row"].to_numpy()
    codes = [*answers[:, rows].astype(int), *(frame[name].to_numpy()[rows] for name in ("age", "sex"))]
    columns = {
        column_name(e.variable_id): pa.array(list(e.choices)).take(at) for e, at in zip(entries, codes, strict=True)
    }
    columns |= {name: pa.array(drawn.get(name, [None] * len(rows)), pa.string()) for name in ("stratum", "cluster")}
    own = {"response": rows, "respondent": rows, "version": np.ones_like(rows), "mode": pa.repeat("", len(rows))}
    return pa.table(columns | own | {"base_weight": drawn["weight"].to_numpy()})


def simulate(scenario: Scenario, polls: int, seed: int = 1) -> Tally:
    rng = np.random.default_rng(seed)
    frame, answers = _population(scenario, rng)
    truth = [each.mean(axis=1) for each in answers]
    questions = [_entry(at, f"q{at}", ["no", "yes"]) for at in range(len(scenario.shares))]
    codebook = Codebook([*questions, _entry(100, "age", _AGES), _entry(101, "sex", _SEXES)], ())
    census = {
        name: dict(zip(codes, np.bincount(frame[name]) / PEOPLE, strict=True))
        for name, codes in (("age", _AGES), ("sex", _SEXES))
    }
    scheme = scheme_from(codebook, census if scenario.raked else {}, {}, [0.3, 3])
    responds = (0.5 + 0.2 * frame["age"] - 0.1 * frame["sex"]).to_numpy() if scenario.raked else np.ones(PEOPLE)
    waves = [
        Wave(pk=1, name="1", counted=1),
        Wave(pk=2, name="2", counted=1, continues_id=1 if scenario.panel else None),
    ]
    reading, tally = Reading(Survey(), codebook, waves, editor=True), Tally()
    queries = [Query(entry, "proportion", None, [], False, compare=(0, 1)) for entry in questions]
    for _ in range(polls):
        drawn = [
            draw_sample(frame, seed=int(each), **scenario.draw) for each in rng.integers(2**31, size=2 - scenario.panel)
        ]
        took_part = [each[rng.random(len(each)) < responds[each["row"]]] for each in (drawn[0], drawn[-1])]
        tables = [_wave_rows(frame, *each, codebook.entries) for each in zip(took_part, answers, strict=True)]
        rows = joined([weighted(table, scheme) for table in tables], waves)
        trends = [reading.shown(query, compute(query, rows, smallest_cell=None), waves, []) for query in queries]
        for at, trend in enumerate(trends):
            for row in (row for row in trend.estimates if row["level"] == "yes"):
                tally.covered.append(row["lower"] <= truth[row["wave"]][at] <= row["upper"])
            for row in (row for row in trend.compared if row["level"] == "yes"):
                tally.changes_covered.append(row["lower"] <= truth[1][at] - truth[0][at] <= row["upper"])
        named = {movement.name for movement in ranked(reading, waves, trends).real}
        tally.false_alarms.append(bool(named - ({"q0"} if scenario.shift else set())))
        tally.found.append("q0" in named)
    return tally


def _rate(outcomes: list[bool]) -> str:
    rate = np.mean(outcomes)
    return f"{rate:.1%} ± {np.sqrt(rate * (1 - rate) / len(outcomes)):.1%}"


def main(polls: int) -> None:
    print(
        "| Design | Polls | Shares covered | Changes covered | False alarms | Shift found |\n|---|--:|--:|--:|--:|--:|"
    )
    scenarios, alarms = [*UNMOVED, SHIFTED, *BEYOND], []
    counts = [polls // 3 if each in BEYOND else polls for each in scenarios]
    with ProcessPoolExecutor() as pool:
        for scenario, count, tally in zip(scenarios, counts, pool.map(simulate, scenarios, counts), strict=True):
            alarms += tally.false_alarms if scenario in UNMOVED else []
            rates = [*map(_rate, (tally.covered, tally.changes_covered, tally.false_alarms))]
            found = _rate(tally.found) if scenario.shift else ""
            print(f"| {scenario.name} | {count} | {' | '.join(rates)} | {found} |", flush=True)
    print(f"\nFalse alarms over the first {len(UNMOVED)} designs: {_rate(alarms)}.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
