"""Rules on a question's wording. They know English only."""

import re

from surveys.logic.advice.asked import Advice, Asked

_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_AUXILIARY = "do|does|did|are|is|was|were|have|has|would|will|should|can|could"
_SECOND_QUESTION = re.compile(
    rf"\band,? (?:if so,? )?(?:(?:{_AUXILIARY}) (?:you|it|they)\b|why\b"
    rf"|(?:how(?: \w+)?|what|where|when) (?:{_AUXILIARY})\b)"
    rf"|(?:^|[.:] )(?:{_AUXILIARY}) [^.?]*\b(?P<next>and (?:{_AUXILIARY}) (?:the|your|there))\b"
)
_QUALITY = (
    "friendly|helpful|polite|fast|quick|clean|safe|cheap|affordable|reliable|useful|easy|clear|honest|competent|fair|"
    "comfortable|interesting|accurate|efficient|knowledgeable|professional|tasty|effective|convenient|punctual|modern"
)
_POLICY = "raise|cut|lower|increase|reduce|ban|build|spend|expand|improve|close|hire"
_TWO_THINGS = re.compile(
    rf"\b(?:(?:satisfied|happy|pleased)\b.{{0,30}}? with"
    rf"|rate|trust|(?:approve|opinion) of|confidence in|support|oppose) "
    rf"(?P<objects>(?:[\w']+ ){{1,4}}and (?:the |your |our |its )?[\w']+)"
    rf"|\b(?P<qualities>(?:{_QUALITY}),? and (?:{_QUALITY}))\b"
    rf"|\bshould\b.{{0,40}}?\b(?P<acts>(?:{_POLICY}) (?:\w+ ){{1,4}}and (?:{_POLICY}) \w+)"
)
_BE = "is|are|was|were|am|isn't|aren't|wasn't|weren't|seems?|seemed|feels?|felt|looks?|looked"
_VERB = rf"{_BE}|has|have|had|does|do|did|can|could|should|will|would|don't|doesn't|didn't|can't"
_DEGREE = "(?:(?:very|too|always|usually|generally|not|quite|so|well) )*"
_WORD, _JOIN, _THE = r"[\w'-]+", "(?:and|but)", "(?:the|my|our|its|their|your|this|these)"
_CLAUSE = (
    rf"(?:i|we|they|he|she|it) {_WORD}|(?:{_THE}(?: {_WORD}){{1,3}}?|{_WORD}) (?:{_VERB})\b"
    rf"|{_THE} {_WORD} \w+ (?:on|me|us|well|my|the|to)\b"
)
# A statement makes two claims if it joins two clauses, two things said of one subject, two verbs or two subjects.
_TWO_CLAIMS = re.compile(
    rf"(?:{_WORD},? ){{2,}}(?P<clause>{_JOIN} (?:{_CLAUSE}))"
    rf"|.*?\b(?:{_BE}) (?P<said>{_DEGREE}{_WORD}(?:, {_WORD})*,? {_JOIN} {_DEGREE}(?!(?:{_THE}|an?)\b){_WORD})"
    rf"|(?:{_WORD},? ){{3,}}(?P<verb>{_JOIN} (?:{_VERB}) {_WORD})"
    rf"|(?P<subjects>{_THE} (?:{_WORD} ){{1,2}}and {_THE} (?:{_WORD} )??{_WORD}) (?:{_VERB})\b"
)
_STATEMENT = re.compile(r"(?:\b(?:dis)?agree(?: that|[^:?]{0,40}[:?])|\bthink that|\bsay that) [\"“‘']?(.+)")
_PAIR = re.compile(r"\bbetween .{1,40}? and \w+|\b(?:my|your) \w+ and (?:i|you)\b|\b(\w+) and \1\b")
_SETS_A_SCENE = re.compile(r"(?:if|when|while|since|between|suppose|imagine|thinking|please|select|choose|enter)\b")
_ONE_THING = re.compile(
    "terms and conditions|health and safety|law and order|research and development|friends and family|"
    "family and friends|men and women|women and men|boys and girls|girls and boys|food and drink|and tobago|and herzeg"
)
_OPINION = re.compile(r"\b(how|do|would|should|agree)\b")
_LEADING = re.compile(
    r"(?:^|[,.:] )(?:(?:do|would|is|are|should|does|did|wo|was)n't (?:you|it|we|they|the|our)\b(?: \w+)?)"
    r"|\b(?:do|would) you not (?:agree|think|feel)|, (?:right|correct|surely)\?"
    r"|\b(?:do|would) you agree (?:that|with)\b(?!.*\bdisagree)"
    r"|\b(?:most|all|many) (?:people|experts|doctors|scientists|voters|customers) (?:agree|say|think|believe|feel)"
    r"|\b(?:every(?:one|body) (?:knows|agrees)|as (?:we all|you surely) know|obviously|surely|any (?:sensible|decent))"
    r"|\bhow (?:much (?:do|did) you (?:love|enjoy|hate)|(?:great|excellent|wonderful|amazing|terrible|awful))\b"
    r"|\b(?:our|the|this|these) (?:excellent|award-winning|wonderful|amazing|outstanding|disastrous|wasteful|reckless|"
    r"failed|greedy|corrupt|outrageous|ridiculous|so-called)\b"
)
_PERIOD = re.compile(
    r"\b(?:hours?ly|(?:dai|week|month|year)ly|annual\w*|yesterday|today|ever|total|altogether|since|so far|currently|"
    r"lifetime|(?:per|each|every|a|an|last|past|this|that|previous|typical|usual|average|normal) (?:[\w-]+ ){0,2}"
    r"(?:hour|day|night|week|weekend|month|quarter|year|season|visit|trip|time)s?|in (?:19|20)\d\d)\b"
)
_UNIT = re.compile(
    r"[$€£¥₹%°]|\b(?:(?:second|minute|hour|day|week|month|year|met(?:er|re)|kilo\w*|centi\w+|mile|gram|pound|"
    r"lit(?:er|re)|gallon|acre|hectare|dollar|euro|rupee|shilling|peso|franc|degree|stone)s?|km|cm|kg|lbs?|min|feet|"
    r"inches|usd|eur|gbp|kroner|naira|currency|percent\w*|per cent|units?|scale|times)\b"
)
_MEASURED = re.compile(
    r"\bhow (?:much|long|far|tall|heavy|big|often)\b|\b(?:income|salary|wage|rent|distance|weight|height|duration)\b"
)
_FLOW = re.compile(
    r"\bhow (?:often|many times (?:do|does|did|have) you)\b|\b(?:income|salary|wage|earn)\b"
    r"|\bhow (?:many|much)\b.*\bdo you (?:usually )?"
    r"(?:spend|pay|work|drink|smoke|eat|buy|watch|read|visit|use|exercise)\b"
)


def two_in_one(asked: Asked) -> Advice | None:
    # Several choices, or free text, leave room to answer each part.
    if asked.item.type in ("note", "acknowledge", "select_multiple", "rank", "text"):
        return None
    label = _ASIDE.sub("", asked.label)
    if "?" in label and (second := _SECOND_QUESTION.search(label)):
        start = second["next"] or second[0]
        return Advice("two_in_one", asked.item.name, f"A second question starts at “{start}”. Ask it separately.")
    pair = _TWO_THINGS.search(label)
    if pair and not _ONE_THING.search(label) and (not pair["objects"] or _OPINION.search(label[: pair.start() + 6])):
        both = pair[pair.lastgroup or 0]
        return Advice("two_in_one", asked.item.name, f"“{both}” may be two questions in one. Ask about each alone.")
    if (claims := _TWO_CLAIMS.match(_PAIR.sub("them", _statement(asked, label)))) and not _ONE_THING.search(label):
        message = f"It makes two claims, joined at “{claims[claims.lastgroup or 0]}”. Give each its own statement."
        return Advice("two_in_one", asked.item.name, message)
    return None


def _statement(asked: Asked, label: str) -> str:
    """What the respondent is to agree with or rate, if the question has that form."""
    quoted = _STATEMENT.search(label)
    rated = asked.in_table or any(re.search(r"agree|\btrue\b", answer) for answer in asked.answers)
    statement = quoted[1] if quoted else label if rated and "?" not in label else ""
    return "" if _SETS_A_SCENE.match(statement) else re.split(r"[.?!] ", statement[:300])[0]


def leading(asked: Asked) -> Advice | None:
    found = _LEADING.search(asked.label)
    if not found or asked.item.type in ("note", "acknowledge"):
        return None
    # A scale that offers disagreement puts both sides, whatever the stem says.
    if found[0].startswith("do you agree") and any("disagree" in answer for answer in asked.answers):
        return None
    message = f"“{found[0].strip(' ,.:')}” suggests an answer. Put both sides, or neither."
    return Advice("leading", asked.item.name, message)


def no_unit(asked: Asked) -> Advice | None:
    if asked.item.type not in ("integer", "decimal"):
        return None
    said = f"{asked.lead_in} {asked.label} {asked.hint}"
    lacks = []
    if _MEASURED.search(asked.label) and not _UNIT.search(_PERIOD.sub("", said)):
        lacks.append("unit (such as minutes or euros)")
    if _FLOW.search(asked.label) and not _PERIOD.search(said):
        lacks.append("period (such as “in the last 7 days”)")
    return Advice("no_unit", asked.item.name, f"The number has no {' and no '.join(lacks)}.") if lacks else None
