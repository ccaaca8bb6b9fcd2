"""Names and labels within each program's rules."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass


@dataclass(frozen=True)
class Naming:
    longest: int = 1_000
    """In bytes."""
    pattern: str = ""
    """Matches a character that is forbidden."""
    reserved: Set[str] = frozenset()
    letter_first: bool = False
    labels_text: bool = True
    """Whether codes that are text can have value labels."""

    def unique(self, wanted: Sequence[str]) -> list[str]:
        """No two alike in any letter case. A name that is allowed as it stands is not lost to one that is changed."""
        names, taken = list(wanted), set[str]()
        for at in sorted(range(len(names)), key=lambda at: self._allowed(wanted[at]) != wanted[at]):
            stem = name = self._allowed(wanted[at])
            number = 1
            while name.casefold() in taken:
                number += 1
                name = f"{cut(stem, self.longest - len(str(number)) - 1)}_{number}"
            names[at] = name
            taken.add(name.casefold())
        return names

    def _allowed(self, name: str) -> str:
        name = re.sub(self.pattern, "_", name) if self.pattern else name
        if self.letter_first and (not name[:1].isalpha() or re.fullmatch(r"str\d+", name)):
            name = f"v{name}"
        return f"{name}_" if name.casefold() in self.reserved else cut(name, self.longest)


def cut(text: str, size: int) -> str:
    """To a size in bytes, between characters."""
    return text.encode()[:size].decode(errors="ignore")


ANY = Naming()
SPSS = Naming(
    longest=64,
    pattern=r"\W",
    reserved={"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"},
    letter_first=True,
)
STATA = Naming(
    longest=28,  # Of Stata's 32, the library takes up to four to name a variable's set of labels.
    pattern=r"\W",
    reserved={"byte", "double", "float", "if", "in", "int", "long", "strl", "using", "with"},
    labels_text=False,
    letter_first=True,
)
