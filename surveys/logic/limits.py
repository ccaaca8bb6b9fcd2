"""The most that a form or an interview may hold. Each is far above what real questionnaires need."""

FILE_BYTES = 20_000_000
UNPACKED_BYTES = 200_000_000
SHEET_CELLS = 2_000_000
CELL_LENGTH = 32_767
SURVEY_ROWS = 10_000
GROUP_DEPTH = 20
TABLE_ROWS = 100

EXPRESSION_LENGTH = 20_000
EXPRESSION_DEPTH = 120
PREDICATE_TESTS = 2_000_000
PATTERN_SIZE = 50_000
"""The length of a pattern once its counted repetitions are written out."""
PATTERN_SECONDS = 0.1

TEXT_LENGTH = 100_000
REPEAT_ROWS = 1_000
INTERVIEW_ROWS = 10_000
SUBMISSION_BYTES = 10_000_000
