from samplewise.audit import trail
from samplewise.erasure.clues import Clues
from samplewise.erasure.places import TRAIL


def test_a_person_with_a_thousand_details_can_be_searched_for(team):
    trail.record("team.renamed", team, by=None, team=team.pk, reason="For p999@example.org")
    clues = Clues({f"p{at}@example.org" for at in range(1000)})
    assert "For p999@example.org" in TRAIL.likely_rows(team.pk, [clues]).values_list("reason", flat=True)


def test_clues_are_found_as_whole_words_in_any_case_and_in_scripts_without_spaces():
    clues = Clues({"İpek Yılmaz", "王小明", "p10@example.org"})
    said = "IPEK_YILMAZ, 我是王小明的邻居, P10@Example.org, but not xp10@example.org or İpek Yılmazer"
    assert clues.scrubbed(said) == "[erased], 我是[erased]的邻居, [erased], but not xp10@example.org or İpek Yılmazer"
