import pandas as pd

import samplestats

DATA = pd.DataFrame({"x": [1.2, 2.9, 2.1, 4.4, 3.3, 1.7, 6.0, 2.5]})


def first_cells(result, table, column=0):
    return [row[column] for row in result.shown_table(table).rows]


def test_a_fit_shows_words_and_stores_codes():
    result = samplestats.fit(data=DATA, column="x", distributions="lognormal", quantiles=0.5, resamples=0)

    assert (result.values["best"], result.shown_values()["best"].text) == ("lognormal", "Lognormal")
    assert first_cells(result, "parameters", 1)[0] == "Mean of the logarithm"
    assert first_cells(result, "quantiles") == ["Lognormal", "The data alone"]


def test_a_posterior_names_its_parameters_in_words_in_tables_and_chart_titles():
    result = samplestats.bayes_fit(data=DATA, column="x", distribution="lognormal", seed=1)

    assert first_cells(result, "posterior")[0] == result.shown_table("draws").headers[0] == "Mean of the logarithm"
    assert not any("log_" in chart["title"] for chart in result.charts.values())


def test_labels_of_the_users_own_are_not_taken_for_parameters():
    data = pd.DataFrame({"answer": ["p", "sd", "p"]})
    result = samplestats.bayes_update(
        data=data, column="answer", distribution="multinomial", prior="dirichlet(p=1, sd=1)"
    )

    assert first_cells(result, "posterior") == ["p", "sd"]
