import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.linalg import null_space

from surveys.trends.figures.suppression import hidden_cells, hidden_parts

SHAPES = st.tuples(st.integers(2, 5), st.integers(2, 5))


@settings(derandomize=True, deadline=None, max_examples=80)
@given(arrays(np.int64, SHAPES, elements=st.integers(1, 60), fill=st.nothing()))
def test_no_small_cell_can_be_solved_for_from_the_rest_and_all_the_totals(table):
    hidden = hidden_cells(table, 10)

    assert hidden[table < 10].all()
    assert hidden.any() == (table < 10).any()
    if hidden.any():
        rows, columns = np.nonzero(hidden)
        totals = [rows == at for at in range(len(table))] + [columns == at for at in range(table.shape[1])]
        # An unknown is fixed by linear equations exactly when no solution of the homogeneous ones moves it.
        free = np.abs(null_space(np.array(totals, float))).sum(axis=1) > 1e-9
        assert free[table[hidden] < 10].all()


def test_no_more_is_withheld_than_the_cheapest_cover():
    table = np.array([[3, 40, 90], [20, 25, 80], [70, 60, 50]])

    assert np.argwhere(hidden_cells(table, 10)).tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert hidden_parts(np.array([6, 0, 50, 7, 20]), 10).tolist() == [True, False, False, True, False]
