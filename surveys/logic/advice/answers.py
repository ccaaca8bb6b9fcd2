"""Rules on a question's choices."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

from surveys.logic.advice.asked import Advice, Asked

MOST_CHOICES = 11
"""A scale from 0 to 10 fits."""

_CATCH_ALL = re.compile(
    r"\b(others?|else|none|neither|nothing|no one|nobody|not (sure|applicable|listed)|unsure|undecided|no opinion|"
    r"can't say|n/a|another|autres?|aucune?|otr[oa]s?|ningun\w*|sonstige\w*|andere\w*|kein\w*)\b"
)
_OPEN_ENDED = re.compile(
    r"\b(main|mainly|most important|biggest|favou?rite|primary|why|reasons?|which of (these|the following)|"
    r"which (party|candidate|brand)|religion|vote for)\b"
)
_KNOWLEDGE = re.compile(r"\b(approve|or oppose|your opinion)\b|^\W*do you (think|believe|support)\b")
_NEUTRAL = re.compile(r"\b(neither|neutral|undecided|same|no opinion|not sure|average|mixed)\b")
_AGAINST = re.compile(
    r"\b(dis(agree|satisfied|approve|like)|un(satisfied|happy|likely|favou?rable|safe)|oppose|poor|bad(ly)?|terrible|"
    r"awful|worse|difficult|hard|negative|not|don't)\b"
)
_FOR = re.compile(
    r"\b(agree|satisfied|approve|happy|likely|favou?r(able)?|safe|support|good|well|excellent|outstanding|great|"
    r"better|easy|positive)\b"
)
_AMOUNT = r"[$€£]?(\d{1,12}(?:\.\d+)?)(?: ?%)?"
_BETWEEN = re.compile(rf"(?:from |between )?{_AMOUNT} ?(?:-|–|—|to|and|bis|à) ?(under |less than )?{_AMOUNT}\D*")
_BELOW = re.compile(rf"(?:under|below|less than|fewer than|younger than|<) ?{_AMOUNT}\D*")
_UP_TO = re.compile(rf"(?:up to|at most) {_AMOUNT}\D*|{_AMOUNT}\D* (?:or|and) (?:less|fewer|under|younger|below)\D*")
_ABOVE = re.compile(rf"(?:over|above|more than|older than|>) ?{_AMOUNT}\D*")
_FROM = re.compile(rf"at least {_AMOUNT}\D*|{_AMOUNT}(?: ?\+|\D* (?:or|and) (?:more|over|older|above|up))\D*")
_EXACT = re.compile(rf"{_AMOUNT}(?: [a-z]+)?")
_SCALE_WORD = re.compile(r"\b(minute|hour|day|week|month|year|km|metre|meter|million|thousand)s?\b|(?<=\d)k\b")


def many_choices(asked: Asked) -> Advice | None:
    if len(asked.choices) <= MOST_CHOICES:
        return None
    item, count = asked.item, sum(not _CATCH_ALL.match(answer) for answer in asked.answers)
    # People look up a fact, such as their country, in a menu, and do not weigh the choices.
    looked_up = item.choice_filter or re.search("minimal|autocomplete|search", item.appearance)
    if count <= MOST_CHOICES or looked_up or all(re.match(r"\W*\d", answer) for answer in asked.answers):
        return None
    message = f"There are {count} choices. Merge some, split the question, or show them as a drop-down list."
    return Advice("many_choices", item.name, message)


def no_way_out(asked: Asked) -> Advice | None:
    item, answers = asked.item, asked.answers
    if not item.type.startswith("select") or len(answers) < 2 or item.or_other or item.choice_filter:
        return None
    open_ended, needs_view = _OPEN_ENDED.search(asked.label), _KNOWLEDGE.search(asked.label)
    if not (open_ended or needs_view):
        return None
    if any(choice.missing or choice.exclusive or _CATCH_ALL.search(text) for choice, text in asked.choices):
        return None
    is_scale = any(_FOR.search(answer) or _AGAINST.search(answer) or _span(answer) for answer in answers)
    if len(answers) > 2 and not is_scale and open_ended:
        return Advice("no_way_out", item.name, "The list may not cover everyone. Add “Other” or “None of these”.")
    if needs_view and not any(map(_NEUTRAL.search, answers)):
        return Advice("no_way_out", item.name, "Some people will have no view on this. Add “Don't know”.")
    return None


class _Span(NamedTuple):
    low: float
    high: float
    low_open: bool = False
    high_open: bool = False


def _span(answer: str) -> _Span | None:
    if not re.search(r"\d", answer):
        return None
    text = re.sub(r"(?<=\d)[, ](?=\d{3}\b)", "", answer[:80])
    if found := _BETWEEN.fullmatch(text):
        return _Span(float(found[1]), float(found[3]), high_open=bool(found[2]))
    for pattern in (_BELOW, _UP_TO, _ABOVE, _FROM, _EXACT):
        if found := pattern.fullmatch(text):
            at = float(found[found.lastindex or 1])
            low, high = -math.inf if pattern in (_BELOW, _UP_TO) else at, math.inf if pattern in (_ABOVE, _FROM) else at
            return _Span(low, high, pattern is _ABOVE, pattern is _BELOW)
    return None


def ranges(asked: Asked) -> Advice | None:
    spans = sorted((span, answer) for answer in asked.answers if (span := _span(answer)))
    unread = any(re.search(r"\d", answer) and not _span(answer) for answer in asked.answers)
    if all(span.low == span.high for span, _ in spans):
        return None
    for (first, one), (second, other) in pairwise(spans):
        if len({word for text in (one, other) for word in _SCALE_WORD.findall(text)}) > 1:
            return None
        step = 10 ** -max(len(digits) for digits in ["", *re.findall(r"\d\.(\d+)", f"{one} {other}")])
        distance, open_ends = round((second.low - first.high) / step, 6), first.high_open + second.low_open
        if distance < 0 or (distance == 0 and not open_ends):
            return Advice("ranges", asked.item.name, f"“{one}” and “{other}” overlap. Give each number one place.")
        if distance + open_ends > 1 and not unread:
            return Advice("ranges", asked.item.name, f"There is a gap between “{one}” and “{other}”. Close it.")
    return None


def unbalanced(asked: Asked) -> Advice | None:
    if asked.item.type != "select_one":
        return None
    sided = [answer for answer in asked.answers if not _NEUTRAL.search(answer) and answer not in ("fair", "ok")]
    against = [answer for answer in sided if _AGAINST.search(answer)]
    favouring = [answer for answer in sided if _FOR.search(answer) and answer not in against]
    # A scale from "not at all" upwards has one pole, and so no sides to balance.
    one_pole = any(answer.startswith("not") for answer in against)
    if len(sided) < 3 or len(against) + len(favouring) < len(sided) or one_pole or len(against) == len(favouring):
        return None
    message = f"The scale has {len(favouring)} positive and {len(against)} negative choices. Give both sides as many."
    return Advice("unbalanced", asked.item.name, message)
