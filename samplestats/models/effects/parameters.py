"""Parameters that the models declare alike."""

from typing import Annotated

from samplestats.core.kinds import Column

FORMULA_HELP = "The outcome, then ~, then what may explain it. Put a name with spaces between backticks."
FAMILIES = {
    "linear": "A number (linear)",
    "logistic": "One of two answers (logistic)",
    "poisson": "A count (Poisson)",
    "quasi_poisson": "A count that varies more (quasi-Poisson)",
    "negative_binomial": "A count that varies more (negative binomial)",
}

Categorical = Annotated[
    list[str] | None,
    Column("Numbers that are codes", "Columns of numbers to treat as categories.", holds="categories", advanced=True),
]
EXPOSURE_HELP = "For counts: the time, size or number at risk behind each one. The model then describes a rate."
