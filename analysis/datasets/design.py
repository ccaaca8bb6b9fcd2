"""The weights and design that a view of a survey brings along."""

from pydantic import BaseModel

from samplestats.core.wording import listed


class SurveyDesign(BaseModel):
    """It names columns. It is stored as JSON, so fields may only be added."""

    response: str
    weight: str
    """The final one."""
    base_weight: str
    wave: str = ""
    """Blank for a single wave."""
    sample: str = ""
    """Blank if the waves all share one, or are one."""
    stratum: str = ""
    unit: str = ""
    """What was drawn first, unless that is the row."""
    row: str = ""
    """What tells rows apart, where a response has several."""
    weighted: bool = False
    targets: dict[str, dict[str, float]] = {}
    """What every wave was raked to, from `base_weight`."""
    bounds: list[float] | None = None
    notes: list[str] = []

    @property
    def columns(self) -> list[str]:
        names = [self.response, self.weight, self.base_weight, self.wave, self.sample, self.stratum, self.unit]
        return [*filter(None, [self.row, *names]), *self.targets]

    @property
    def features(self) -> str:
        """What sets it apart from a simple random sample, in words."""
        has = {"weights": self.weighted, "strata": self.stratum, "clusters": self.unit}
        return listed([name for name, present in has.items() if present])
