"""One label for a code or a question that versions word differently. It must mislabel no wave."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import groupby

from surveys.interviews.models import Response
from surveys.questionnaire.models import Question, Survey
from surveys.questionnaire.translations import published, translations_of
from surveys.waves.access import waves_of
from surveys.waves.models import Wave
from surveys.waves.spelling import plain_text


class Wordings:
    def __init__(self, survey: Survey, waves: Sequence[Wave], language: str) -> None:
        self._survey, self._waves, self._language = survey, waves, language
        self._translations = translations_of(published(survey)) if language else None

    def translated(self, by_version: dict[int, Question]) -> dict[int, Question]:
        if not self._translations:
            return by_version
        return dict(zip(by_version, self._translations.translated([*by_version.values()], self._language), strict=True))

    @cached_property
    def _used(self) -> list[tuple[Wave, int]]:
        """Each wave, the earliest first, with each version that its responses have."""
        waves = self._waves or waves_of(self._survey)
        pairs = sorted(Response.objects.filter(wave__in=waves).counting().values_list("wave", "version").distinct())
        return [(wave, version) for wave in waves for pk, version in pairs if pk == wave.pk]

    def label(self, code: str, by_version: Mapping[int, str]) -> str:
        """Such as "Fair (2020 to 2022) / Good (2023)". The latest version comes first in `by_version`."""
        runs = self._runs(code, by_version)
        return " / ".join(f"{text} ({waves})" for text, waves in runs) if len(runs) > 1 else runs[0][0]

    def question(self, by_version: Mapping[int, str]) -> str:
        """The warning and the latest wording come first, since SPSS and Stata cut a long label short."""
        runs = self._runs("", by_version)
        if len(runs) == 1:
            return runs[0][0]
        return "Reworded. " + " / ".join(f"{waves}: {text}" for text, waves in reversed(runs))

    def _runs(self, unworded: str, by_version: Mapping[int, str]) -> list[tuple[str, str]]:
        """Each text with the waves that had it, the earliest first."""
        worded = {version: label for version, label in by_version.items() if label != unworded} or by_version
        differ = len({*map(plain_text, worded.values())}) > 1
        used = [(wave.name, worded[version]) for wave, version in self._used if version in worded] if differ else []
        runs = [list(run) for _, run in groupby(used, lambda each: plain_text(each[1]))]
        found = [(run[-1][1], " to ".join(dict.fromkeys([run[0][0], run[-1][0]]))) for run in runs]
        return found or [(next(iter(worded.values())), "")]
