"""A refusal in the reader's own terms: labels on a form, options in a terminal."""

import re
from collections.abc import Mapping

from samplestats import InputError

_QUOTED_OR_NAME = re.compile(r'"[^"]*"|`\w+`|\b\w+\b')


def parameter_at_fault(error: InputError) -> str:
    """The whole parameter, also when the error names a part of it, such as `priors.shape`."""
    return re.split(r"\W", error.parameter or "", maxsplit=1)[0]


def reworded(error: InputError, names: Mapping[str, str], *, quote: str = "", joint: str = " ({})") -> str:
    """The message with code names replaced by `names`. What it quotes from the user's data stays as it is.

    `quote` goes around a name within the sentence, and `joint` adds a parameter's part to its name.
    """

    def rename(found: re.Match[str]) -> str:
        name = found[0].strip("`")
        # A bare "column" or "by" is as likely to be English as a parameter.
        in_code = "_" in name or name != found[0]
        return f"{quote}{names[name]}{quote}" if in_code and name in names else found[0]

    problem = _QUOTED_OR_NAME.sub(rename, error.problem)
    if not error.parameter:
        return problem
    whole = parameter_at_fault(error)
    part = error.parameter.removeprefix(whole).strip(".[] ")
    return f"{names.get(whole, whole)}{joint.format(part) if part else ''} {problem}"
