"""The single sampling tables of MIL-STD-105E (US Department of Defense, 1989).

Sample sizes and AQLs rise by the same ratio, so each table repeats one sequence along its diagonals.
"""

from bisect import bisect_left

AQLS = (
    *(0.01, 0.015, 0.025, 0.04, 0.065, 0.1, 0.15, 0.25, 0.4, 0.65),
    *(1, 1.5, 2.5, 4, 6.5, 10, 15, 25, 40, 65, 100, 150, 250, 400, 650, 1000),
)

_LARGEST_LOTS = (8, 15, 25, 50, 90, 150, 280, 500, 1200, 3200, 10_000, 35_000, 150_000, 500_000)
_LETTERS_BY_LEVEL = {
    "S-1": "AAAABBBBCCCCDDD",
    "S-2": "AAABBBCCCDDDEEE",
    "S-3": "AABBCCDDEEFFGGH",
    "S-4": "AABCCDEEFGGHJJK",
    "I": "AABCCDEFGHJKLMN",
    "II": "ABCDEFGHJKLMNPQ",
    "III": "BCDEFGHJKLMNPQR",
}
_LETTERS = "ABCDEFGHJKLMNPQRS"
_SAMPLES = (2, 3, 5, 8, 13, 20, 32, 50, 80, 125, 200, 315, 500, 800, 1250, 2000, 3150)

Numbers = tuple[int, int]


def _closed(*accepts: int) -> tuple[Numbers, ...]:
    return tuple((accept, accept + 1) for accept in accepts)


# By inspection: the diagonal that accepts at 0 and rejects at 1, and the sequence that starts three diagonals on.
_DIAGONALS = {
    "normal": (14, _closed(1, 2, 3, 5, 7, 10, 14, 21, 30, 44)),
    "tightened": (15, _closed(1, 2, 3, 5, 8, 12, 18, 27, 41)),
    "reduced": (14, ((0, 2), (1, 3), (1, 4), (2, 5), (3, 6), (5, 8), (7, 10), (10, 13), (14, 17), (21, 24))),
}
# Reduced samples cannot go below two, so letters A and B have sequences of their own.
_SMALLEST_REDUCED = (
    _closed(1, 2, 3, 5, 7, 10, 14, 21, 30),
    ((0, 2), (1, 3), (2, 4), (3, 5), *_closed(5, 7, 10, 14, 21, 30)),
)


def code_letter(lot_size: int, level: str) -> str:
    return _LETTERS_BY_LEVEL[level][bisect_left(_LARGEST_LOTS, lot_size)]


def table_plan(letter: str, aql: float, inspection: str) -> tuple[int, int, int]:
    """The sample size, acceptance number and rejection number, with arrows followed."""
    row, column = _LETTERS.index(letter), AQLS.index(aql)
    step = 1 if _points_down(row, column, inspection) else -1
    while (numbers := _cell(row, column, inspection)) is None:
        row += step
    return _SAMPLES[max(row - 2, 0) if inspection == "reduced" else row], *numbers


def _cell(row: int, column: int, inspection: str) -> Numbers | None:
    """A cell's numbers, or `None` where it holds an arrow."""
    zero, sequence = _DIAGONALS[inspection]
    if row + column == zero:
        return None if (row, inspection) == (0, "tightened") else (0, 1)
    if inspection == "reduced" and row < len(_SMALLEST_REDUCED):
        sequence = _SMALLEST_REDUCED[row]
    elif row > _LETTERS.index("E"):
        sequence = sequence[:-2]
    place = row + column - zero - 3
    return sequence[place] if 0 <= place < len(sequence) else None


def _points_down(row: int, column: int, inspection: str) -> bool:
    past_zero = row + column - _DIAGONALS[inspection][0]
    if past_zero <= 0:
        return True
    if past_zero > 2 or column < 2:
        return False
    return past_zero == 2 or row == 0 or inspection == "tightened"
