"""The questions that most people bring, each with the methods that answer it and when to take which.

After a method's name may stand a query that fills in its form.
"""

from urllib.parse import urlencode

from samplestats.distributions.catalog import USUAL_QUANTILES

LIFETIME_FAMILIES = ["weibull", "lognormal", "gamma", "exponential"]
_LIFETIMES = urlencode({"distributions": LIFETIME_FAMILIES, "quantiles": USUAL_QUANTILES}, doseq=True)

COMMON_QUESTIONS: dict[str, dict[str, str]] = {
    "Which distribution fits?": {
        "fit": "For measurements or counts",
        f"fit?{_LIFETIMES}": "For lifetimes, even if some have not ended",
        "describe": "To see their shape first",
        "extremes": "For the largest or smallest values",
    },
    "Did the groups differ?": {
        "compare_groups": "In a measurement",
        "contingency": "In a category, such as pass or fail",
        "anova": "In an experiment with blocks or factors",
        "survey_crosstab": "In a weighted survey",
    },
    "How many do I need?": {
        "sample_size": "For a survey's margin of error",
        "power": "To see a difference of a given size",
        "single_plan": "To accept or reject a lot",
        "design_experiment": "And in what order, for an experiment",
    },
    "What goes with what?": {
        "plot_columns": "For a first look",
        "regression": "For an outcome with several influences",
        "mixed_model": "With several rows for each unit",
    },
    "Has something changed?": {
        "control_chart": "In a process",
        "survey_change": "Between two waves of a survey",
        "markov_chain": "In who stays and who switches",
    },
    "How sure can I be?": {
        "bootstrap": "Of a mean, a median or a ratio",
        "survey_estimate": "Of a survey's figure",
        "bayes_update": "Given what I knew before",
    },
}
