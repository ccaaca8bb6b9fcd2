"""What a result says about the rows that it left out."""


def blank_notes(n_dropped: int) -> list[str]:
    rows = "row with a blank is" if n_dropped == 1 else "rows with a blank are"
    return [f"{n_dropped:,} {rows} left out."] if n_dropped else []
