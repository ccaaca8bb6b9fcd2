import numpy as np
import pandas as pd
import pytest
import vl_convert
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score

from samplestats import InputError, cluster, pca

COLUMNS = ["a.b", "row", "c[0]"]


def blobs(*sizes):
    rng = np.random.default_rng(1)
    centres = np.repeat([[0, 0, 0], [9, 7, 0], [0, 9, 9], [900, 0, 0]][: len(sizes)], sizes, axis=0)
    return pd.DataFrame(centres + rng.normal(size=centres.shape), columns=COLUMNS)


@pytest.mark.parametrize("units", [[1, 1, 1], [1e6, 1, 1e-3], [1e-120] * 3])
def test_components_agree_with_scikit_learn_and_scores_keep_the_rows_numbers(units):
    data = blobs(20, 15, 10) * units
    data.iloc[2, 0] = np.nan
    peer = PCA(svd_solver="full").fit(data.dropna())
    tables = pca(data=data, columns=COLUMNS, scale=False).tables

    assert list(tables["components"]["variance"] / peer.explained_variance_) == pytest.approx([1, 1, 1])
    assert list(tables["loadings"]["loading"]) == pytest.approx(peer.components_.ravel(), abs=1e-7)
    assert list(tables["scores"]["row"][:3]) == [1, 2, 4]
    assert list(tables["scores"]["score"][:44] / peer.transform(data.dropna())[:, 0]) == pytest.approx([1] * 44)


def test_two_scaled_columns_have_variances_of_one_plus_and_minus_their_correlation():
    data = blobs(20, 15)
    r = data.corr().iloc[0, 1]
    result = pca(data=data * [1e200, 1e-200, 1], columns=COLUMNS[:2])

    assert list(result.tables["components"]["variance"]) == pytest.approx([1 + r, 1 - r])
    assert result.notes == []
    assert "dominates" in pca(data=data * [100, 1, 1], columns=COLUMNS, scale=False).notes[0]


def test_a_tree_finds_the_number_of_blobs_and_wards_heights_add_up_to_the_total_squares():
    data = blobs(10, 20, 10)
    result = cluster(data=data, columns=COLUMNS, algorithm="hierarchical", scale=False)
    labels = result.tables["assignments"]["cluster"]

    assert list(labels) == [2] * 10 + [1] * 20 + [3] * 10
    assert result.values["silhouette"] == pytest.approx(silhouette_score(data, labels))
    assert (result.tables["merges"]["height"] ** 2).sum() / 2 == pytest.approx(result.values["total_ss"])
    assert result.notes == []
    assert "Cut into 3" in vl_convert.vegalite_to_svg(result.charts["dendrogram"])


def test_tied_merges_still_give_the_clusters_asked_for():
    data = pd.DataFrame({"x": range(8)})
    result = cluster(data=data, columns="x", algorithm="hierarchical", linkage="single", k=3)

    assert len(result.tables["clusters"]) == 3
    assert "one cloud" in result.notes[0]


def test_k_means_on_many_rows_keeps_a_tiny_far_cluster_and_a_tree_is_refused():
    data = blobs(6_000, 4_000, 2_000, 2)
    result = cluster(data=data, columns=COLUMNS, k=4, scale=False, seed=1)
    peer = silhouette_score(data[::8], result.tables["assignments"]["cluster"][::8])

    assert list(result.tables["clusters"]["n"]) == [6_000, 4_000, 2_000, 2]
    assert result.values["silhouette"] == pytest.approx(peer, abs=0.01)
    with pytest.raises(InputError, match="Use k-means"):
        cluster(data=data, columns=COLUMNS, algorithm="hierarchical")


def test_a_constant_column_and_too_many_clusters_are_refused():
    with pytest.raises(InputError, match='"row", which is constant'):
        pca(data=blobs(9).assign(row=0.1), columns=COLUMNS)
    with pytest.raises(InputError, match="at most 2"):
        cluster(data=pd.DataFrame({"x": [1, 2] * 5}), columns="x", k=3)
