"""A simulated poll for the methods' examples."""

import numpy as np
import pandas as pd

DESIGN = {"weights": "weight", "strata": "region", "clusters": "town"}


def simulated_poll() -> pd.DataFrame:
    """Two waves in the same 60 towns. Trust rises with age and falls between the waves, and the young are scarce."""
    rng = np.random.default_rng(11)
    n = 1800
    town, wave = rng.integers(60, size=n), rng.integers(1, 3, size=n)
    age = rng.choice(3, size=n, p=[0.2, 0.42, 0.38])
    leaning = rng.normal(0, 0.25, 60)[town] + 0.3 * age - 0.25 * wave + rng.normal(size=n)
    return pd.DataFrame(
        {
            "wave": wave,
            "region": np.array(["East", "North", "South", "West"])[town % 4],
            "town": town + 1,
            "weight": np.array([1.4, 0.7, 0.9, 1.0])[town % 4],
            "age": np.array(["18-34", "35-59", "60+"])[age],
            "sex": rng.choice(["Female", "Male"], size=n, p=[0.56, 0.44]),
            "trust": pd.cut(leaning, [-np.inf, -0.6, 0.4, np.inf], labels=["Low", "Medium", "High"]),
            "score": np.clip(np.round(5.5 + 1.8 * leaning), 0, 10),
        }
    )
