"""Simulated data for the models' examples."""

from itertools import product

import numpy as np
import pandas as pd


def deliveries(count: int = 240) -> pd.DataFrame:
    rng = np.random.default_rng(7)
    depot, distance, stops = rng.integers(3, size=count), rng.uniform(10, 200, count).round(), rng.poisson(5, count)
    hours = 6 + distance / 25 + 0.3 * stops + np.array([0, 1.5, -0.4])[depot] + rng.normal(0, 1.4, count)
    names = np.array(["East", "North", "South"])[depot]
    return pd.DataFrame({"hours": hours.round(1), "distance": distance, "stops": stops, "depot": names})


def deliveries_with_blanks() -> pd.DataFrame:
    rng, data = np.random.default_rng(8), deliveries()
    return data.assign(
        hours=data["hours"].mask(rng.random(len(data)) < data["stops"] / 30),
        distance=data["distance"].mask(rng.random(len(data)) < 0.15),
    )


def baking_trial() -> pd.DataFrame:
    """A split plot: on each day an oven is set to each heat in turn, and bakes all the recipes at once."""
    rng = np.random.default_rng(3)
    day, heat, recipe = np.array(list(product(range(5), range(3), range(3)))).T
    effects = 2.5 * heat + np.array([0, 3, 1])[recipe] + 2.8 * heat * (recipe == 2)
    noise = rng.normal(0, 2, 5)[day] + rng.normal(0, 1.2, 15)[day * 3 + heat] + rng.normal(0, 1.2, len(day))
    return pd.DataFrame(
        {
            "day": day + 1,
            "heat": 180 + 20 * heat,
            "recipe": np.array(["Plain", "Rye", "Spelt"])[recipe],
            "height": (80 + effects + noise).round(1),
        }
    )


def training() -> pd.DataFrame:
    rng = np.random.default_rng(5)
    worker, week = np.divmod(np.arange(20 * 8), 8)
    output = rng.normal(40, 5, 20)[worker] + rng.normal(2, 0.8, 20)[worker] * week + rng.normal(0, 2.5, len(week))
    return pd.DataFrame({"worker": [f"W{at + 1:02}" for at in worker], "week": week, "output": output.round(1)})


def power_use(count: int = 300) -> pd.DataFrame:
    rng = np.random.default_rng(6)
    temperature, weekend = rng.uniform(-5, 35, count).round(1), rng.random(count) < 2 / 7
    demand = 300 + 8 * np.logaddexp(0, 12 - temperature) + 12 * np.logaddexp(0, temperature - 24) - 40 * weekend
    day = np.where(weekend, "weekend", "weekday")
    return pd.DataFrame({"demand": (demand + rng.normal(0, 18, count)).round(), "temperature": temperature, "day": day})
