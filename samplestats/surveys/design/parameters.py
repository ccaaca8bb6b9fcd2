"""The parameters that describe a design, shared by every survey method."""

from dataclasses import replace
from typing import Annotated

from samplestats.core.kinds import Choice, Column, Level, LevelValue, Mapping, Number

TargetNumbers = dict[str, dict[LevelValue, float]]
TARGETS = Mapping(
    "Population targets",
    "What the population looks like on each weighting question: shares that add up to 1, or head counts.",
    key=Column("Weighting question", holds="categories"),
    value=Mapping("Targets", key=Level("Answer", of="key"), value=Number("Share or count", at_least=0)),
)

By = Annotated[list[str] | None, Column("Split by", "Gives separate figures for each group.", holds="categories")]
Weights = Annotated[
    str | None,
    Column("Weights", "How many of the population each row stands for, on any scale.", holds="numbers"),
]
Strata = Annotated[
    list[str] | None,
    Column("Strata", "The groups that were sampled separately. Several columns are combined.", holds="categories"),
]
Clusters = Annotated[
    list[str] | None,
    Column(
        "Clusters",
        "The units drawn whole, such as villages or schools. Give a column for each stage.",
        holds="categories",
    ),
]
Fpc = Annotated[
    list[str] | None,
    Column(
        "Population sizes",
        "How many clusters the stratum's population holds, with a column for each stage. "
        "It narrows the intervals when much of the population was sampled.",
        holds="numbers",
        advanced=True,
    ),
]
SingleCluster = Annotated[
    str,
    Choice(
        "Stratum with one cluster",
        "One cluster cannot show how much its stratum varies, so a rule has to stand in.",
        options={
            "error": "Stop and say so",
            "adjust": "Compare it with all clusters (cautious)",
            "average": "Assume it varies like the other strata",
            "certainty": "It was certain to be chosen, and adds no error",
        },
        advanced=True,
    ),
]
VarianceMethod = Annotated[
    str,
    Choice(
        "Standard errors",
        "The two agree closely in large samples. The jackknife leaves out one cluster at a time.",
        options={"linearization": "Linearization", "jackknife": "Jackknife"},
        advanced=True,
    ),
]
Targets = Annotated[TargetNumbers | None, replace(TARGETS, advanced=True)]
TargetsWithin = Annotated[
    str | None,
    Column(
        "Weight within",
        "Weights each group, usually each wave, to the targets on its own.",
        holds="categories",
        advanced=True,
    ),
]
Bounds = Annotated[
    list[float] | None,
    Number(
        "Limits on the adjustment",
        "The least and the most that weighting to targets may multiply a weight by, such as 0.3 and 3.",
        at_least=0,
        advanced=True,
    ),
]
