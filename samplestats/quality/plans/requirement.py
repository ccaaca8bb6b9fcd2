"""What a buyer asks of a plan: two quality levels and a risk at each."""

from dataclasses import dataclass

from samplestats.core.display import figure
from samplestats.core.errors import InputError
from samplestats.quality.plans.sampling import Sampling


def allowed(risk: float) -> float:
    """The most that counts as keeping a risk. Small lots can meet one exactly, which rounding must not undo."""
    return risk * (1 + 1e-10)


def check_risks(alpha: float, beta: float) -> None:
    if alpha + beta >= 1:
        raise InputError("beta", "and the other risk add up to 100% or more, which a coin achieves. Lower one of them.")


@dataclass(frozen=True)
class Requirement:
    p1: float
    p2: float
    alpha: float
    beta: float
    sampling: Sampling

    def __post_init__(self) -> None:
        if self.p2 <= self.p1:
            raise InputError("p2", "must be worse than the good lot. Give it the higher of the two levels.")
        if self.p2 >= 1 and not self.sampling.counts_defects:
            raise InputError("p2", f"is {figure(self.p2)}. Give a fraction below 1, such as 0.05 for 5%.")
        check_risks(self.alpha, self.beta)
        if (size := self.sampling.finite_lot) and round(self.p1 * size) == round(self.p2 * size):
            raise InputError(
                "lot_size",
                f"is so small that a good and a bad lot both hold {round(self.p1 * size)} defective items. "
                "Inspect every item, or move p1 and p2, the two quality levels, further apart.",
            )

    def kept_by(self, producer_risk: float, consumer_risk: float) -> bool:
        return producer_risk <= allowed(self.alpha) and consumer_risk <= allowed(self.beta)
