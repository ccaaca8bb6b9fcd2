"""One label for a code that versions word differently. A file has only one, and it must mislabel no wave."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import groupby

from surveys.interviews.models import Response
from surveys.questionnaire.models import Survey
from surveys.waves.access import waves_of
from surveys.waves.models import Wave
from surveys.waves.spelling import plain_text


class Wordings:
    def __init__(self, survey: Survey, waves: Sequence[Wave]) -> None:
        self._survey, self._waves = survey, waves

    @cached_property
    def _used(self) -> list[tuple[Wave, int]]:
        """Each wave, the earliest first, with each version that its responses have."""
        waves = self._waves or waves_of(self._survey)
        pairs = sorted(Response.objects.filter(wave__in=waves).counting().values_list("wave", "version").distinct())
        return [(wave, version) for wave in waves for pk, version in pairs if pk == wave.pk]

    def label(self, code: str, by_version: Mapping[int, str]) -> str:
        """Such as "Fair (2020 to 2022) / Good (2023)". The latest version comes first in `by_version`."""
        worded = {version: label for version, label in by_version.items() if label != code} or by_version
        latest = next(iter(worded.values()))
        if len({*map(plain_text, worded.values())}) == 1:
            return latest
        used = [(wave.name, worded[version]) for wave, version in self._used if version in worded]
        runs = [list(run) for _, run in groupby(used, lambda each: plain_text(each[1]))]
        if len(runs) < 2:
            return used[-1][1] if used else latest
        return " / ".join(f"{run[-1][1]} ({' to '.join(dict.fromkeys([run[0][0], run[-1][0]]))})" for run in runs)
