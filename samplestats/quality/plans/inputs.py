"""The parameters that the methods for plans share."""

from typing import Annotated

from samplestats.core.kinds import Choice, Number, Rows

LONGEST_RUN = 200_000

_QUALITY = "The share of its items that are defective or, when defects are counted, its defects per item."
GOOD_LOT = Number("Good lot", f"A lot this good should pass. {_QUALITY}", at_least=1e-9, at_most=1000, percent=True)
BAD_LOT = Number("Bad lot", f"A lot this bad should fail. {_QUALITY}", at_least=1e-9, at_most=1000, percent=True)
LIMITS = Rows(
    "Plan's table",
    "One row for each point at which the lot can be decided. Items and defects are counted from the start.",
    columns={
        "n": Number("Items so far", at_least=1),
        "accept": Number("Accept at or below"),
        "reject": Number("Reject at or above"),
    },
)

SuppliersRisk = Annotated[
    float,
    Number("Supplier's risk", "The highest chance of rejecting a good lot.", at_least=1e-6, below=1, percent=True),
]
BuyersRisk = Annotated[
    float,
    Number("Our (buyer's) risk", "The highest chance of accepting a bad lot.", at_least=1e-6, below=1, percent=True),
]
Model = Annotated[
    str,
    Choice(
        "What is counted",
        "Planning for the exact lot saves items when the sample is more than about a tenth of it.",
        options={
            "binomial": "Defective items, from a large lot",
            "hypergeometric": "Defective items, from a lot of exactly this size",
            "poisson": "Defects, of which an item may have several",
        },
    ),
]
LotSize = Annotated[int | None, Number("Lot size", "The number of items in the lot.", at_least=1, at_most=10**12)]
Boundaries = Annotated[
    str,
    Choice(
        "Kind of limits",
        "Optimal limits keep both risks with the fewest items. Wald's straight lines can miss a risk.",
        options={"optimal": "Optimal", "wald": "Wald's lines"},
    ),
]
MaxItems = Annotated[
    int | None,
    Number(
        "Most items to inspect",
        "Every lot is decided by this item. Left out, it is one and a half times the single sample.",
        at_least=1,
        at_most=LONGEST_RUN,
        advanced=True,
    ),
]
