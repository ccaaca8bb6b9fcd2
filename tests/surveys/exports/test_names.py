import re

from hypothesis import given, settings
from hypothesis import strategies as st

from surveys.exports.names import SPSS, STATA


def test_forbidden_names_are_mapped_and_allowed_ones_kept():
    assert SPSS.unique(["a.b", "a_b", "TO", "_x", "Q1", "q1"]) == ["a_b_2", "a_b", "TO_", "v_x", "Q1", "q1_2"]
    assert STATA.unique(["if", "str12", "x" * 40, "x" * 41]) == ["if_", "vstr12", "x" * 28, "x" * 26 + "_2"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("aA_1.-é名", max_size=40), max_size=30))
def test_any_names_become_different_and_valid(wanted):
    names = STATA.unique(wanted)

    assert len({name.casefold() for name in names}) == len(wanted)
    assert all(re.fullmatch(r"[^\W\d_]\w*", name) and len(name.encode()) <= 32 for name in names)
