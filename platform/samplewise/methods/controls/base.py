"""What every control can do, and the text that it holds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from samplestats import InputError

_DEEPEST = 12


@dataclass
class Typed:
    """What stands in a control, right or wrong. An input named `priors.0.key` is a part of a part of `priors`."""

    texts: list[str] = field(default_factory=list)
    parts: dict[str, "Typed"] = field(default_factory=dict)

    @classmethod
    def sent(cls, inputs: Iterable[tuple[str, list[str]]]) -> "Typed":
        root = cls()
        for name, texts in inputs:
            node = root
            for step in name.split(".", _DEEPEST):
                node = node.parts.setdefault(step, cls())
            node.texts = [text.replace("\0", "") for text in texts]
        return root

    @classmethod
    def numbered(cls, parts: Iterable["Typed"]) -> "Typed":
        return cls(parts={str(at): part for at, part in enumerate(parts)})

    @property
    def text(self) -> str:
        return self.texts[-1] if self.texts else ""

    def __getitem__(self, part: str) -> "Typed":
        return self.parts.get(part) or Typed()


Attributes = Mapping[str, Any]


class Control:
    grouped = False
    """Whether it has several inputs, and so needs a fieldset."""
    compact = True
    """Whether it fits in a table's cell."""
    one_phrase = False
    """Whether, though not compact, it is stated without brackets within a list."""

    def __init__(self, label: str) -> None:
        self.label = label

    def write(self, value: Any) -> Typed:
        """What stands in the control for a value that is not None."""
        raise NotImplementedError

    def read(self, typed: Typed) -> Any:
        """The value, or None if nothing was entered. Raises `InputError` with a whole sentence."""
        raise NotImplementedError

    def render(self, name: str, typed: Typed, attrs: Attributes) -> str:
        raise NotImplementedError

    def in_words(self, value: Any) -> str:
        """A value that is not None, as a page states it."""
        return str(value)

    def filled(self, value: Any) -> Typed:
        return Typed() if value is None else self.write(value)

    def refusal(self, problem: str) -> InputError:
        return InputError(None, f"{self.label} {problem}")

    def read_at(self, place: str, typed: Typed) -> Any:
        """As `read`, for one of many: a refusal says which."""
        try:
            return self.read(typed)
        except InputError as error:
            raise InputError(None, f"{place}: {error.problem}") from None
