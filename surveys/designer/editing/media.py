"""Edits to the pictures, sounds and films that a question shows."""

from typing import Literal

from surveys.designer.editing.bench import Bench, Command
from surveys.designer.editing.languages import check_known
from surveys.logic import wording
from surveys.logic.document import Cell
from surveys.questionnaire.media import kind_of_media


class ShowMedia(Command):
    """Shows the file of this name in place of the item's other of its kind, in one `language` or else in all."""

    action: Literal["show_media"]
    item: str
    name: Cell
    language: str = ""

    def apply(self, bench: Bench) -> str:
        item, kind = bench.select(self.item), kind_of_media(self.name)
        languages = bench.questionnaire.languages or [""]
        if self.language:
            check_known(bench.questionnaire, self.language)
        # A language with no file of its own would fall back on this one, and "-" is XLSForm's word for none.
        others = {each: wording(item.media.get(kind, {}), each, bench.language) or "-" for each in languages}
        item.media[kind] = others | dict.fromkeys([self.language] if self.language else languages, self.name)
        return f"Add {self.name} to {bench.title(item)}"


class RemoveMedia(Command):
    action: Literal["remove_media"]
    item: str
    name: str

    def apply(self, bench: Bench) -> str:
        item = bench.select(self.item)
        left = {
            kind: {language: "-" if name == self.name else name for language, name in names.items()}
            for kind, names in item.media.items()
        }
        item.media = {kind: names for kind, names in left.items() if set(names.values()) - {"-"}}
        return f"Remove {self.name} from {bench.title(item)}"
