"""What a reader should know about the waves behind some figures."""

from collections.abc import Sequence

from surveys.trends.figures.computing import WaveFacts
from surveys.waves.models import Wave


def notes_on(waves: Sequence[tuple[Wave, WaveFacts]], withheld_under: int | None, *, editor: bool) -> list[str]:
    named = {
        "A stratum has a single cluster in {}. Its variance is taken around the overall mean, a conservative rule "
        "that tends to widen the intervals.": [wave.name for wave, facts in waves if facts["lone_strata"]],
        "Figures for {} are provisional: responses are still coming in.": [w.name for w, _ in waves if w.provisional],
        "Respondents in {} chose to take part. The intervals rest on a model, which takes them to be like a random "
        "sample, and can understate the error.": [wave.name for wave, _ in waves if wave.opt_in],
        "Corrected after their release: {}.": [
            f"{w.name} ({w.standing.lower()})" for w, _ in waves if w.releases_made > 1
        ],
    }
    notes = [text.format(", ".join(names)) for text, names in named.items() if names]
    for wave, facts in waves:
        if facts["problem"]:
            why = f" {facts['problem']}" if editor else ""
            notes.append(f"{wave.name} could not be weighted to its targets, so its figures are not.{why}")
    if len({frozenset(facts["weighted_to"]) for _, facts in waves}) > 1:
        notes.append("These waves are not all weighted to the same questions, which can itself move a figure.")
    if withheld_under:
        notes.append(
            f"Figures that rest on fewer than {withheld_under} respondents are not shown, nor are those from which "
            "they could be worked out."
        )
    return notes
