"""Where other apps have a say in an interview. They register at start-up."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from django.dispatch import Signal

from surveys.interviews.models import Response

if TYPE_CHECKING:
    from surveys.logic import Answers


@dataclass(frozen=True)
class Ending:
    """How an interview ended. It is kept in the response's `paradata`, so a reload ends the same way."""

    outcome: str = "complete"
    """Such as `screened_out` or `quota_full`."""
    counts: bool = True
    """If not, the answers are stored and the response is excluded."""
    message: str = ""
    """Shown in place of the usual thanks."""
    redirect: str = ""
    """An http or https address to send the respondent on to."""


Gate = Callable[[Response, "Answers"], Ending | None]
"""Runs in the finishing transaction, under the wave's lock. Raising `Conflict` leaves the interview unfinished."""
Guard = Callable[[Response], None]
"""Raises `Http404` if the respondent may no longer open their unfinished interview."""

revised = Signal()
"""Sent with each new revision as `instance`, in its transaction."""

_gates: list[Gate] = []
_guards: list[Guard] = []


def add_gate(gate: Gate) -> None:
    _gates.append(gate)


def add_guard(guard: Guard) -> None:
    _guards.append(guard)


def apply_ending(response: Response, answers: "Answers") -> None:
    """Put the first that a gate gives on a response that is about to be saved as complete."""
    ending = next((ending for gate in _gates if (ending := gate(response, answers))), Ending())
    if ending != Ending():
        response.paradata = (response.paradata or {}) | {"ending": asdict(ending)}
        response.excluded = response.excluded is True or not ending.counts


def ending_of(response: Response) -> Ending:
    return Ending(**(response.paradata or {}).get("ending", {}))


def admit(response: Response) -> None:
    for guard in _guards:
        guard(response)
