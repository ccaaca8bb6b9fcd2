"""Times the table reader beside pandas on simulated files: `python -m benchmarks.speed.tables [ROWS]`."""

import io
import sys
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from benchmarks.timing import Comparison, in_turns, print_table, seconds
from samplewise.tables import Table, read_table


def simulated_poll(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "id": np.arange(rows),
            "wave": rng.integers(1, 21, rows),
            "cluster": rng.integers(1, 2001, rows),
            "weight": rng.lognormal(0, 0.4, rows).round(4),
            "income": rng.lognormal(10, 1, rows).round(2),
            "age": pd.Series(rng.integers(18, 90, rows), dtype="Int64").mask(rng.random(rows) < 0.05),
            "region": rng.choice(["North", "South", "East", "West"], rows),
            "trust": rng.choice(["a lot", "some", "little", "none at all"], rows),
            "day": np.datetime64("2026-01-01") + rng.integers(0, 365, rows).astype("timedelta64[D]"),
        }
    )


def compare(work: str, data: bytes, peer: Callable[..., pd.DataFrame], **told: object) -> Comparison:
    """pandas is told what the reader has to work out."""
    ours, theirs = in_turns(lambda: read_table(data, "poll"), lambda: peer(io.BytesIO(data), **told), budget=2)
    return Comparison(work, ours, f"pandas.{peer.__name__}", theirs, target=1)


def comparisons(rows: int) -> Iterator[Comparison]:
    poll = simulated_poll(rows)
    clean = poll.to_csv(index=False).encode()
    yield compare(f"CSV, {rows:,} rows", clean, pd.read_csv, parse_dates=["day"])

    german = poll.replace({"South": "Süd"}).to_csv(
        index=False, sep=";", decimal=",", date_format="%d.%m.%Y", lineterminator="\r\n"
    )
    yield compare(
        "The same as a German spreadsheet saves it, under a title",
        f"Umfrage 2026{';' * 8}\r\n{';' * 8}\r\n{german}".encode("cp1252"),
        pd.read_csv,
        sep=";",
        decimal=",",
        encoding="cp1252",
        skiprows=2,
        parse_dates=["day"],
        date_format="%d.%m.%Y",
    )

    workbook = io.BytesIO()
    poll.head(rows // 20).to_excel(workbook, index=False, engine="xlsxwriter")
    yield compare(f"XLSX, {rows // 20:,} rows", workbook.getvalue(), pd.read_excel, engine="calamine")

    stored, chosen = read_table(clean, "poll").to_parquet(), ["wave", "weight", "trust"]
    yield Comparison(
        "Three columns of the stored data set",
        seconds(lambda: Table.from_parquet(stored, chosen)),
        "pandas.read_parquet",
        seconds(lambda: pd.read_parquet(io.BytesIO(stored), columns=chosen)),
        target=None,
    )


if __name__ == "__main__":
    print_table(comparisons(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000))
