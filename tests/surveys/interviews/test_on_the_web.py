from uuid import uuid4

import pytest

from surveys.interviews.models import Response, Revision


@pytest.fixture
def pages(pages_as, collector):
    return pages_as(collector)


@pytest.fixture
def address(pages, wave):
    return pages.post(f"/interviews/start/{wave}/", {"key": uuid4()}).url


@pytest.fixture
def turn(pages, address):
    def post(page, do="next", **answers):
        fields = {f"answer:{name}": value for name, value in answers.items()}
        return pages.post(address, {"page": page, "do": do, **fields}, follow=True)

    return post


def test_a_double_tap_starts_one_interview(pages, wave):
    key = uuid4()

    assert len({pages.post(f"/interviews/start/{wave}/", {"key": key}).url for _ in range(2)}) == 1


def test_an_interview_is_saved_at_every_page_and_counts_only_when_finished(pages, address, turn, trend):
    assert "Why not?" in turn("trust", trust="no").text
    turn("why", why="<b>Potholes</b>")
    assert "About you" in pages.get(address).text
    assert trend("trust")["estimates"] == []

    turn("about", age="٤٢", moved="2020-02-29")
    turn("news", news=["tv", "web"])
    turn("rating")
    for _ in range(2):
        turn("~end", "finish")

    assert Revision.objects.get().answers == {
        "trust": "no",
        "why": "<b>Potholes</b>",
        "age": 42,
        "moved": "2020-02-29",
        "news": ["tv", "web"],
        "rating": None,
    }
    assert trend("trust")["estimates"][0]["n"] == 1
    assert "&lt;b&gt;Potholes" in pages.get(address).text


def test_a_refused_answer_stays_on_the_page_with_what_was_typed(turn):
    turn("trust", trust="yes")
    page = turn("about", age="12,5", moved="2020-02-29").text

    assert all(text in page for text in ('value="12,5"', 'value="2020-02-29"', "Enter a whole number"))


def test_going_back_keeps_the_page_and_a_changed_answer_drops_what_it_hides(turn):
    turn("trust", trust="no")
    assert 'value="no" checked' in turn("why", "back", why="Potholes").text
    assert "Potholes" in turn("trust", trust="no").text

    turn("trust", trust="yes")
    assert "no longer asked" in turn("why", why="From another tab").text
    turn("~end", "finish")
    assert "why" not in Revision.objects.get().answers


def test_finishing_early_leads_back_to_the_required_question(turn):
    assert "Do you trust the council?" in turn("~end", "finish").text
    assert not Revision.objects.exists()


def test_a_closed_wave_keeps_the_answers_until_it_reopens(turn, api, wave):
    turn("trust", trust="yes")
    api.post(f"/api/v1/waves/{wave}/close/")
    assert turn("~end", "finish").status_code == 409

    api.post(f"/api/v1/waves/{wave}/reopen/")
    turn("~end", "finish")
    assert Revision.objects.get().answers["trust"] == "yes"


def test_only_an_unfinished_interview_can_be_discarded(pages, address, turn, wave):
    turn("trust", trust="yes")
    turn("~end", "finish")
    other = pages.post(f"/interviews/start/{wave}/", {"key": uuid4()}).url

    assert [pages.post(f"{each}discard/").status_code for each in (address, other)] == [409, 302]
    assert Response.objects.get().complete
