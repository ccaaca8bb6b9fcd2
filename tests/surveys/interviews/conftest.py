import pytest

from surveys.links.services import create_link
from tests.surveys.interviews.tab import Tab, wave_of
from tests.surveys.logic.forms import questionnaire


@pytest.fixture
def link_to(editor):
    """Makes a public link to a new wave that asks these items."""

    def make(*items, **more):
        return create_link(wave_id=wave_of(questionnaire(*items, **more), editor).pk, by=editor, name="Poster")

    return make


@pytest.fixture
def respondent(link_to):
    """Makes a tab on the first page of a self-completion that asks these items."""
    return lambda *items, **more: Tab(link_to(*items, **more).get_absolute_url()).press("")
