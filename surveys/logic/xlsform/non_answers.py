"""Recognises "don't know" and its like where a form does not mark them. Only the whole wording counts."""

import re
import unicodedata

from surveys.logic.document import Missing, Question, Text

_PHRASES: dict[Missing, str] = {
    "dont_know": "(i )?(dont|do not|doesnt|does not) know|dk|(je )?ne sai[st] pas|nsp|no (lo )?se|no sabe"
    "|nao (sei|sabe)|(ich )?weiss (es )?nicht|non (lo )?s[oa]|weet (ik )?niet|sijui"
    "|لا اعرف|لا يعرف|لا اعلم|не знаю|不知道",
    "refused": "refused?|refusal|(refuse[sd]?|decline[sd]?) to (answer|respond|say)|no (answer|response)"
    "|(i )?(prefers?|would rather|rather) not( to)? (say|answer|respond)|refus|refuse de repondre"
    "|(je )?prefere ne pas repondre|no (responde|contesta)|prefier[oe] no (responder|contestar|decir)"
    "|se niega a (responder|contestar)|keine angabe|recusou|رفض|رفض الاجابة|отказ от ответа|拒绝回答",
    "not_applicable": "not applicable|inapplicable|non applicable|sans objet|no (se )?aplica"
    "|no aplicable|nao se aplica|non applicabile|niet van toepassing"
    "|لا ينطبق|неприменимо|不适用",
}
# Alone these may be a real answer, such as the middle of a scale.
_ALONGSIDE = re.compile(
    "not sure|unsure|no opinion|(cant|cannot|dont|do not) (say|remember|recall|choose)|sans opinion"
)
_CODE = re.compile(r"(?<![\w-])(?<![0-9] to )(-[0-9]+|[789]{2,})(?![\w-])")
_MEANT = re.compile(rf"\b(?:{'|'.join(_PHRASES.values())}|(?:(?<=if )|(?<=is )|(?<=for ))unknown)\b")


def _plain(wording: str) -> str:
    letters = unicodedata.normalize("NFKD", re.sub(r"\bn/a\b", "not applicable", wording.casefold()))
    return "".join(letter for letter in letters if not unicodedata.combining(letter) and letter not in "'’`´*_")


def meaning_of_label(label: Text) -> Missing | None:
    for wording in label.values():
        # An interviewer's instruction in brackets, or a code in front, is not part of the answer.
        bare = re.sub(r"\([^()]*\)|\[[^\[\]]*\]|^-?[0-9]+[.:)]? ", "", _plain(wording[:200]))
        parts = (part.strip(" .!") for part in re.split("[/,]| or ", bare))
        meanings = [_meaning(part) for part in parts if not _ALONGSIDE.fullmatch(part)]
        if meanings and all(meanings):
            return meanings[0]
    return None


def _meaning(words: str) -> Missing | None:
    return next((meaning for meaning, phrases in _PHRASES.items() if re.fullmatch(phrases, words)), None)


def typed_codes(question: Question) -> dict[str, Missing]:
    """The codes in wording such as "Enter -99 if refused". A code is negative or made of 7s, 8s and 9s."""
    found: dict[str, Missing] = {}
    if question.type not in ("integer", "decimal"):
        return found
    for text in (question.label, question.hint, question.constraint_message):
        # "If refused, enter 99" is one clause.
        said = re.sub(r"((?:^|[.;(\n] ?)if [^.;,\n]*),", r"\1", _plain(". ".join(text.values())))
        for clause in re.split(r"[.;,\n]| and ", said):
            codes, meant = _CODE.findall(clause), list(_MEANT.finditer(clause))
            if len(codes) in (1, len(meant)):
                for code, words in zip(codes, meant, strict=False):
                    found.setdefault(code, _meaning(words[0]) or "dont_know")
    return found
