from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.columns import Floats, find_level, level_text
from samplestats.core.display import figure, percent
from samplestats.core.errors import InputError
from samplestats.core.intervals import z_for
from samplestats.core.kinds import Column, Confidence, Level, LevelValue, Mapping, Number
from samplestats.core.proportions import share_limits
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.core.wording import blank_notes, with_interval
from samplestats.models.chains import outlook
from samplestats.models.chains.drawing import forecast_chart, transitions_chart
from samplestats.models.chains.moves import Moves, read_moves

_FEW_MOVES = 20


def _subscribers() -> pd.DataFrame:
    rng = np.random.default_rng(4)
    thresholds = np.cumsum([[0.75, 0.1], [0.12, 0.85], [0.08, 0.02]], axis=1)
    states = [rng.choice(3, 150, p=[0.7, 0.1, 0.2])]
    for _ in range(4):
        states.append((rng.random((150, 1)) > thresholds[states[-1]]).sum(axis=1))
    plans = np.array(["Basic", "Lapsed", "Premium"])[np.concatenate(states)]
    return pd.DataFrame(
        {"customer": np.tile(np.arange(1, 151), 5), "quarter": np.arange(750) // 150 + 1, "plan": plans}
    )


@method(
    title="Markov chain",
    question="Who moves where between waves, and where does it lead?",
    example=Example({"subject": "customer", "wave": "quarter", "column": "plan", "steps": 8}, _subscribers),
)
def markov_chain(
    *,
    data: pd.DataFrame,
    column: Annotated[
        str, Column("State", "The category that is followed, such as a party or a plan.", holds="categories")
    ],
    subject: Annotated[
        str, Column("Subject", "Who or what is followed, with a row for each wave.", holds="categories")
    ],
    wave: Annotated[str, Column("Wave", "The number of the wave: 1, 2, 3 and so on.", holds="numbers")],
    steps: Annotated[int, Number("Waves ahead", "How far to forecast.", at_least=1, at_most=1_000)] = 5,
    start: Annotated[
        dict[LevelValue, float] | None,
        Mapping(
            "Starting shares",
            "Where the forecast begins. Left out, it begins from the latest wave.",
            key=Level("State", of="column"),
            value=Number("Share", at_least=0, at_most=1, percent=True),
            advanced=True,
        ),
    ] = None,
    confidence: Confidence = 0.95,
) -> Result:
    """Estimate the chances of moving between states from one wave to the next, and forecast the shares.

    A move counts only between consecutive waves of one subject. It takes up to 50 states. The notes warn when the
    next state depends on more than the present one, or the chances change over the waves.

    Method: the observed share of each move, with Wilson's interval. The forecast's limits carry the error of those
    shares by the delta method, and take the start as known. A state that nobody was followed out of is taken to
    keep those who enter it.

    Returns: values `n`, `n_dropped`, `n_transitions` and `stayed`; tables `transitions`, `n_step`, `forecast` and
    `stationary`, which is blank where the long run depends on the start.

    Reference: Anderson and Goodman (1957), Annals of Mathematical Statistics 28(1).
    """
    moves = read_moves(data, subject, wave, column)
    states, counts, names = moves.states, moves.counts(), [*map(level_text, moves.states)]
    matrix, k = outlook.transition_matrix(counts), len(states)
    ahead = outlook.forecast(counts, _start(moves, start, column), steps, z_for(confidence))
    lasting = outlook.stationary(matrix)
    pairs = {"from": [state for state in states for _ in states], "to": states * k}
    chances = share_limits(counts.ravel(), counts.sum(axis=1).repeat(k), confidence)
    each_step = {"step": np.arange(1, steps + 1).repeat(k), "state": states * steps}
    tables = {
        "transitions": pd.DataFrame(
            {**pairs, "count": counts.ravel().astype(int), "probability": chances.pop("estimate"), **chances}
        ),
        "forecast": pd.DataFrame(each_step | {name: values[1:].ravel() for name, values in ahead.items()}),
        "n_step": pd.DataFrame({**pairs, "probability": np.linalg.matrix_power(matrix, steps).ravel()}),
        "stationary": pd.DataFrame({"state": states, "probability": np.nan if lasting is None else lasting}),
    }
    stayed, dropped = np.trace(counts) / counts.sum(), len(data) - moves.n
    return Result(
        summary=_summary(names, stayed, ahead, lasting, confidence),
        values={"n": moves.n, "n_dropped": dropped, "n_transitions": len(moves.origin), "stayed": stayed},
        tables=tables,
        notes=[*_notes(moves, names, counts, settles=lasting is not None), *blank_notes(dropped)],
        draw=lambda: {"moves": transitions_chart(names, counts, matrix), "outlook": forecast_chart(names, ahead)},
        headline=["stayed", "n_transitions"],
        labels={
            "n_transitions": "Steps counted",
            "stayed": "Stay in their state",
            "transitions": "From one wave to the next",
            "n_step": f"After {steps:,} waves" if steps > 1 else "After one wave",
            "stationary": "In the long run",
            "step": "Waves ahead",
            "state": column,
            "forecast.probability": "Share",
            "stationary.probability": "Share",
        },
        percent=["stayed", *(f"{table}.{name}" for table in tables for name in ahead)],
    )


def _start(moves: Moves, given: dict[LevelValue, float] | None, column: str) -> Floats:
    if not given:
        return np.bincount(moves.latest, minlength=len(moves.states)) / len(moves.latest)
    shares = np.zeros(len(moves.states))
    for state, share in given.items():
        shares[find_level(state, moves.states, column=column, parameter="start")] += share
    if abs(shares.sum() - 1) > 0.0101:  # Three shares of 33% are meant as thirds.
        raise InputError("start", f"add up to {figure(shares.sum() * 100)}%. Give shares that add up to 100%.")
    return shares / float(shares.sum())


def _summary(
    names: list[str], stayed: float, ahead: dict[str, Floats], lasting: Floats | None, confidence: float
) -> str:
    shares = ahead["probability"]
    at, steps = int(np.abs(shares[-1] - shares[0]).argmax()), len(shares) - 1
    last = {name: values[-1, at] for name, values in ahead.items()} | {"estimate": shares[-1, at]}
    return (
        f"From one wave to the next, {percent(stayed)} stay in their state. If the moves go on as they have, "
        f'"{names[at]}" changes most: from {percent(shares[0, at])} to {with_interval(last, confidence, percent)} '
        f"in {steps:,} wave{'s' * (steps > 1)}"
        f"{'' if lasting is None else f', and {percent(lasting[at])} in the long run'}."
    )


def _notes(moves: Moves, names: list[str], counts: Floats, *, settles: bool) -> list[str]:
    notes, left = [], dict(zip(names, counts.sum(axis=1), strict=True))
    if moves.remember():
        notes.append(
            "The next state also depends on the one before the present, as when some subjects are stayers and others "
            "movers. The chain has no such memory, so forecasts beyond one wave are doubtful."
        )
    if moves.change_over_time():
        notes.append("The chances of moving change over the waves. The forecast uses their average.")
    if never := [f'"{name}"' for name, count in left.items() if not count]:
        notes.append(f"Nobody was followed out of {', '.join(never)}, so those who enter are taken to stay.")
    if few := [f'"{name}"' for name, count in left.items() if 0 < count < _FEW_MOVES]:
        notes.append(f"The chances from {', '.join(few)} rest on fewer than {_FEW_MOVES} steps, so they are rough.")
    if not settles:
        notes.append("Some states never lead to each other, so the long run depends on the start and is left blank.")
    if moves.n_gaps:
        notes.append(f"Steps that skip a wave are not counted: {moves.n_gaps:,}.")
    return notes
