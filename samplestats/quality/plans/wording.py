"""How plans are put to their readers."""

from samplestats.core.display import figure, percent
from samplestats.quality.plans.requirement import allowed
from samplestats.quality.plans.sampling import Sampling

LABELS = {
    "producer_risk": "Supplier's risk",
    "consumer_risk": "Our (buyer's) risk",
    "meets_risks": "Keeps both risks",
    "asn_good": "Average items, good lot",
    "asn_bad": "Average items, bad lot",
    "asn_mean": "Average items, good and bad lots",
    "asn_bound": "Average that no plan can beat",
    "max_items": "Most items",
    "single_n": "Items in the single plan",
    "h_accept": "Distance to the accept line",
    "h_reject": "Distance to the reject line",
    "slope": "Slope of the lines",
    "limits": "Plan's table",
    "n": "Items",
    "accept": "Accept at or below",
    "reject": "Reject at or above",
    "decision=accept": "Accept",
    "decision=reject": "Reject",
    "decision=continue": "Keep inspecting",
}
RISKS = ("producer_risk", "consumer_risk")
RANDOM_DRAW = "The risks hold only if items are drawn at random from the whole lot and judged without error."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def found(number: int, sampling: Sampling) -> str:
    return counted(number, "defect" if sampling.counts_defects else "defective item")


def quality(p: float, sampling: Sampling) -> str:
    return f"{figure(p)} defects per item" if sampling.counts_defects else f"{figure(p * 100)}% defective"


def single_sentence(n: int, accept: int, sampling: Sampling) -> str:
    most = f"at most {found(accept, sampling)}" if accept else found(0, sampling).replace("0", "no")
    return f"Inspect {counted(n, 'item')} and accept the lot if you find {most}."


def risks_sentence(producer_risk: float, consumer_risk: float, alpha: float, beta: float) -> str:
    """Both true risks, led by any that the plan misses."""
    risks = [("the supplier's risk", producer_risk, alpha), ("our (buyer's) risk", consumer_risk, beta)]
    missed = [name for name, true, asked in risks if true > allowed(asked)]
    verdict = "keeps both risks" if not missed else f"misses {missed[0] if len(missed) == 1 else 'both risks'}"
    good, bad = (f"{_beside(true, asked)} of the time ({figure(asked * 100)}% allowed)" for _, true, asked in risks)
    return f"This plan {verdict}: it rejects a good lot {good} and accepts a bad lot {bad}."


def items_sentence(asn_good: float, asn_bad: float, longest: int, single_n: int) -> str:
    return (
        f"On average it inspects {figure(asn_good, 3)} items of a good lot and {figure(asn_bad, 3)} of a bad one, "
        f"and never more than {longest:,}; a single sample takes {single_n:,}."
    )


def lot_notes(sampling: Sampling, longest: int) -> list[str]:
    size = sampling.lot_size
    if size and longest > size:
        return [f"The plan can call for {longest:,} items and the lot has {size:,}. Inspect all, or plan for this lot."]
    if size and sampling.model == "binomial" and longest > size / 10:
        return ["The sample can pass a tenth of the lot, so a plan for exactly this lot size would need fewer items."]
    return [f"The risks are those of a lot of exactly {size:,} items."] if sampling.finite_lot else []


def _beside(true: float, asked: float) -> str:
    """A risk with enough decimals that a miss shows."""
    decimals = 2
    while true > allowed(asked) and decimals < 9 and round(true * 100, decimals) <= asked * 100:
        decimals += 1
    return percent(true, decimals)
