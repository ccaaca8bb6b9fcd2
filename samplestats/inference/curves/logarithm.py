"""The logarithm of a formula, without working out powers only to take their logarithms again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from samplestats.core.arithmetic import Expression, Function, Text
from samplestats.core.columns import Floats
from samplestats.distributions.family import Real


@dataclass(frozen=True)
class _Exp:
    """A value that is not negative, held as its logarithm."""

    log: Floats


def log_of(expression: Expression, values: Mapping[str, Real]) -> Floats:
    def load(leaf: float | str | Text) -> Floats | _Exp:
        return np.asarray(values[leaf] if isinstance(leaf, str) else leaf, dtype=np.float64)

    with np.errstate(all="ignore"):
        return _log(expression.work_out(load, _call))


def _log(value: Floats | _Exp) -> Floats:
    return value.log if isinstance(value, _Exp) else np.log(value)


def _plain(value: Floats | _Exp) -> Floats:
    return np.exp(value.log) if isinstance(value, _Exp) else value


def _has_log(value: Floats | _Exp) -> bool:
    return isinstance(value, _Exp) or not (value < 0).any()


def _call(name: str, function: Function, parts: Sequence[Floats | _Exp]) -> Floats | _Exp:
    if name == "exp":
        return _Exp(_plain(parts[0]))
    if name == "^":
        power = _plain(parts[1])
        # Only a whole power of a negative number exists, and 0^0 is 1.
        if (power % 1 != 0).all() or (power.all() and _has_log(parts[0])):
            return _Exp(power * _log(parts[0]))
    if name in ("*", "/") and any(isinstance(part, _Exp) for part in parts) and all(map(_has_log, parts)):
        return _Exp((np.add if name == "*" else np.subtract)(*map(_log, parts)))
    return np.asarray(function.apply(*map(_plain, parts)), dtype=np.float64)
