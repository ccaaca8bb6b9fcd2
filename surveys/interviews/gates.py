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
"""Runs under the wave's lock, once the response is stored as complete. It may give the response its case."""
Guard = Callable[[Response], None]
"""Raises `Http404` if the respondent may no longer open their unfinished interview."""

corrected = Signal()
"""Sent with each revision after the first as `instance`, in its transaction."""

_gates: list[Gate] = []
_guards: list[Guard] = []


def add_gate(gate: Gate) -> None:
    _gates.append(gate)


def add_guard(guard: Guard) -> None:
    _guards.append(guard)


def apply_ending(response: Response, answers: "Answers") -> bool:
    """Put the first that a gate gives on the response. Says whether the gates changed it."""
    case_id = response.case_id
    ending = next((ending for gate in _gates if (ending := gate(response, answers))), Ending())
    if ending != Ending():
        end_with(response, ending)
    return ending != Ending() or response.case_id != case_id


def end_with(response: Response, ending: Ending) -> None:
    """The caller saves it."""
    response.paradata = (response.paradata or {}) | {"ending": asdict(ending)}
    response.excluded = response.excluded or not ending.counts


def ending_of(response: Response) -> Ending:
    return Ending(**(response.paradata or {}).get("ending", {}))


def admit(response: Response) -> None:
    for guard in _guards:
        guard(response)
