import math
from typing import Annotated

import numpy as np
import pandas as pd

from samplestats.core.errors import InputError
from samplestats.core.kinds import Choice, Kind, LevelValue, Mapping, Number, Seed
from samplestats.core.parameters import suggest
from samplestats.core.registry import Example, method
from samplestats.core.result import Result
from samplestats.models.experiments import layouts, run_sheet
from samplestats.models.experiments.drawing import layout_chart

_MOST_UNITS = 100_000
_FEW_DF = 6
_DESIGNS = {
    "completely_random": "Completely random: the units are alike",
    "blocks": "Blocks: the units come in sets, such as days or fields",
    "latin_square": "Latin square: the units differ by row and by column",
    "factorial": "Factorial: every combination of several factors",
    "split_plot": "Split plot: some factors are hard to change",
    "random_order": "Random order: each subject tries every treatment",
}
_LABELS = {
    "n_units": "Units",
    "n_treatments": "Treatments",
    "df_residual": "Degrees of freedom for error",
    "n_whole_plots": "Whole plots",
    "df_whole_plot": "Degrees of freedom for whole-plot error",
    "formula": "Model for the analysis of variance",
    "plan": "Run sheet",
    "balance.level": "Number",
    "n": "Units",
}


@method(
    title="Experiment plan",
    question="How should I lay out my experiment?",
    example=Example({"design": "blocks", "factors": {"variety": ["A", "B", "C", "D"]}, "replicates": 5, "seed": 1}),
)
def design_experiment(
    *,
    design: Annotated[str, Choice("Design", "How the units that get a treatment are arranged.", options=_DESIGNS)],
    factors: Annotated[
        dict[str, list[LevelValue]],
        Mapping(
            "Factors",
            "What you vary, such as temperature, and the levels to try, such as low and high.",
            key=Kind("Factor"),
            value=Kind("Levels"),
        ),
    ],
    replicates: Annotated[
        int | None,
        Number(
            "Repeats",
            "How often each treatment is tried: the number of repeats, blocks or subjects.",
            at_least=1,
            when={"design": tuple(name for name in _DESIGNS if name != "latin_square")},
        ),
    ] = None,
    whole_plot: Annotated[
        list[str] | None,
        Kind(
            "Factors that are hard to change",
            "The names of the factors that are set once for a whole plot.",
            when={"design": ("split_plot",)},
        ),
    ] = None,
    seed: Seed = None,
) -> Result:
    """Assign treatments to units at random, and get a run sheet with the model that analyses it.

    A treatment is one level of each factor. Run the units in the sheet's order, record the outcome in a column named
    `response`, and give the sheet and `formula` to `anova`. A plan has at most 100,000 units.

    Method: independent, uniform shuffles of all units, of each block or subject, or of the whole plots in each block
    and then the subplots in each whole plot. A Latin square is a cyclic one with its rows, columns and treatments
    shuffled. Degrees of freedom are those left by all interactions and the design's own terms.

    Returns: values `n_units`, `n_treatments`, `df_residual`, `formula`, and for a split plot `n_whole_plots` and
    `df_whole_plot`; tables `plan` (a row for each `unit`), `treatments` and, within blocks, rows, columns or subjects,
    `balance`.

    Reference: Cochran and Cox (1957), Experimental Designs, 2nd edition.
    """
    run_sheet.check_factors(factors)
    wholes = _whole_plot_factors(design, factors, whole_plot or [])
    layout = _layout(design, factors, replicates, wholes, np.random.default_rng(seed))
    names, columns = run_sheet.treatment_names(factors), run_sheet.factor_columns(factors, layout)
    sheet = run_sheet.run_sheet(layout, factors, columns, names)
    counts = np.bincount(layout.treatments.ravel())
    tables = {
        "plan": sheet,
        "treatments": pd.DataFrame({"number": np.arange(1, len(names) + 1), "treatment": names, "n": counts}),
    }
    if layout.balanced_within:
        tables["balance"] = run_sheet.balance(layout, names)
    sizes = {"n_units": len(sheet), "n_treatments": len(names), "df_residual": layout.df_residual}
    if wholes:
        plots, blocks = int(sheet["whole_plot"].max()), len(layout.treatments)
        sizes |= {"n_whole_plots": plots, "df_whole_plot": (plots // blocks - 1) * (blocks - 1)}
    formula = run_sheet.analysis_formula(columns.values(), layout, [columns[name] for name in wholes])
    return Result(
        summary=_summary(design, len(names), int(counts[0]), sizes.get("n_whole_plots", 0)),
        values={**sizes, "formula": formula},
        tables=tables,
        notes=_notes(design, sizes, columns, replicates),
        draw=lambda: {"layout": layout_chart(layout, sheet, names, columns[(wholes or [*factors])[0]])},
        headline=["n_units", "n_treatments", "df_residual"],
        labels=_LABELS | {f"plan.{column}": column for column in columns.values()},
    )


def _whole_plot_factors(design: str, factors: run_sheet.Factors, named: list[str]) -> list[str]:
    for name in named:
        if name not in factors:
            raise InputError("whole_plot", f'names "{name}", which is not a factor. {suggest(name, factors)}')
    wholes = [name for name in factors if name in named]
    if design != "split_plot" and wholes:
        raise InputError("whole_plot", "applies only to a split plot. Choose that design, or leave it out.")
    if design == "split_plot" and not 0 < len(wholes) < len(factors):
        raise InputError("whole_plot", "must name at least one factor, and leave at least one to vary within a plot.")
    return wholes


def _layout(
    design: str, factors: run_sheet.Factors, replicates: int | None, wholes: list[str], rng: np.random.Generator
) -> layouts.Layout:
    sizes = {name: len(levels) for name, levels in factors.items()}
    count = math.prod(sizes.values())
    repeats = count if design == "latin_square" else replicates
    if repeats is None:
        raise InputError("replicates", "is missing. Say how often each treatment is to be tried.")
    if count * repeats > _MOST_UNITS:
        raise InputError(None, f"The plan needs over {_MOST_UNITS:,} units. Give fewer factors, levels or replicates.")
    match design:
        case "blocks":
            return layouts.within_each(rng, count, repeats, "block", "plot")
        case "random_order":
            return layouts.within_each(rng, count, repeats, "subject", "order")
        case "latin_square":
            return layouts.latin_square(rng, count)
        case "split_plot":
            axes = [[*sizes].index(name) for name in wholes]
            crossed = np.moveaxis(np.arange(count).reshape([*sizes.values()]), axes, range(len(axes)))
            return layouts.split_plot(rng, crossed.reshape(math.prod(sizes[name] for name in wholes), -1), repeats)
    return layouts.completely_random(rng, count, repeats)


def _summary(design: str, count: int, repeats: int, whole_plots: int) -> str:
    blocks = "one block" if repeats == 1 else f"each of {repeats:,} blocks"
    how = {
        "blocks": f"once in {blocks}, in random order",
        "random_order": f"once by {blocks.replace('block', 'subject')}, in random order",
        "latin_square": "once in every row and once in every column",
        "split_plot": f"once in {blocks}, on {whole_plots:,} whole plots in all",
    }.get(design, f"{'once' if repeats == 1 else f'{repeats:,} times'}, in random order")
    return f"The plan has {count * repeats:,} units: each of {count:,} treatments is tried {how}."


def _notes(design: str, sizes: dict[str, int], columns: dict[str, str], replicates: int | None) -> list[str]:
    notes = []
    if sizes["df_residual"] == 0:
        notes.append("Nothing is left to measure chance variation with, so nothing can be tested. Add repeats.")
    elif sizes["df_residual"] < _FEW_DF:
        notes.append("The plan measures chance variation poorly, so only large effects will show. Add repeats.")
    elif sizes.get("df_whole_plot", _FEW_DF) < _FEW_DF:
        notes.append("There are few whole plots, so only large effects of their factors will show. Add blocks.")
    if design == "latin_square" and replicates not in (None, 1, sizes["n_treatments"]):
        notes.append("The number of repeats is not used: a Latin square has as many as it has treatments.")
    if design == "random_order":
        notes.append("The analysis assumes that a treatment has worn off before the subject gets the next.")
    notes += [f'The factor "{name}" is in the column "{at}".' for name, at in columns.items() if name != at]
    return [*notes, "Keep to the plan as drawn. Swapping units, or drawing again for a tidier plan, spoils the tests."]
