"""Edits to the pictures, sounds and films that a question or a choice shows."""

from typing import Literal

from samplestats import InputError
from surveys.designer.editing.bench import Bench, Command
from surveys.designer.editing.choices import list_of
from surveys.designer.editing.languages import check_known
from surveys.logic import Choice, Group, Question, wording
from surveys.logic.document import Cell
from surveys.questionnaire.media import kind_of_media


class _OnMedia(Command):
    item: str
    choice: str | None = None
    """The code of one of the item's choices, which is then meant in its place."""

    def part(self, bench: Bench) -> tuple[Question | Group | Choice, str]:
        """With what it is called."""
        item = bench.select(self.item)
        if self.choice is None:
            return item, bench.title(item)
        for choice in bench.questionnaire.choice_lists.get(list_of(item), []):
            if choice.name == self.choice:
                return choice, f"a choice of {bench.title(item)}"
        raise InputError("choice", "is not in the list. Give it its wording first.")


class ShowMedia(_OnMedia):
    """Shows the file of this name in place of any other of its kind, in one `language` or else in all."""

    action: Literal["show_media"]
    name: Cell
    language: str = ""

    def apply(self, bench: Bench) -> str:
        (part, title), kind = self.part(bench), kind_of_media(self.name)
        languages = bench.questionnaire.languages or [""]
        if self.language:
            check_known(bench.questionnaire, self.language)
        # A language with no file of its own would fall back on this one, and "-" is XLSForm's word for none.
        others = {each: wording(part.media.get(kind, {}), each, bench.language) or "-" for each in languages}
        part.media[kind] = others | dict.fromkeys([self.language] if self.language else languages, self.name)
        return f"Add {self.name} to {title}"


class RemoveMedia(_OnMedia):
    action: Literal["remove_media"]
    name: str

    def apply(self, bench: Bench) -> str:
        part, title = self.part(bench)
        left = {
            kind: {language: "-" if name == self.name else name for language, name in names.items()}
            for kind, names in part.media.items()
        }
        part.media = {kind: names for kind, names in left.items() if set(names.values()) - {"-"}}
        return f"Remove {self.name} from {title}"
