"""MIL-STD-105E's rules for moving between normal, tightened and stopped inspection."""

from collections.abc import Iterable


def regime_after(lots: Iterable[tuple[str, bool]], start: str = "normal") -> str:
    """The regime for the next lot, given each earlier lot's regime and whether it passed, in the order decided.

    A lot that was begun before a switch says nothing about the new regime, and is passed over.
    """
    regime = start
    spell: list[bool] = []
    for inspected_under, passed in lots:
        if inspected_under != regime:
            continue
        spell.append(passed)
        if regime == "normal" and spell[-5:].count(False) == 2:
            regime, spell = "tightened", []
        elif regime == "tightened" and spell[-5:].count(True) == 5:
            regime, spell = "normal", []
        elif regime == "tightened" and spell.count(False) == 5:
            return "stopped"
    return regime
