from samplewise.audit import trail
from samplewise.erasure.clues import Clues
from samplewise.erasure.places import TRAIL


def test_a_person_with_a_thousand_details_can_be_searched_for(team):
    trail.record("team.renamed", team, by=None, team=team.pk, reason="For p999@example.org")
    clues = Clues({f"p{at}@example.org" for at in range(1000)})
    assert "For p999@example.org" in TRAIL.likely_rows(team.pk, [clues]).values_list("reason", flat=True)
