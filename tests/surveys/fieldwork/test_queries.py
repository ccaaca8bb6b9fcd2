from django.db import connection
from django.test.utils import CaptureQueriesContext


def test_no_page_asks_the_database_more_for_more_cases(call, wave, draw, respond, pages_as, editor):
    pages, parts = (
        pages_as(editor),
        ["", "sample/", "cases/", "invitations/", "quotas/", "rates/", "review/", "coding/"],
    )

    def queries(n):
        for case in draw(n=n, strata="region")[-n::2]:
            respond(case, trust="no", why=case["code"])
        call("post", f"waves/{wave}/assignments/", {"interviewers": ["editor"]})
        call("post", f"waves/{wave}/quotas/", {"name": str(n), "limit": 99})
        counts = []
        for path in ("/", "/cases/", *(f"/surveys/waves/{wave}/fieldwork/{part}" for part in parts)):
            pages.get(path)
            with CaptureQueriesContext(connection) as made:
                assert pages.get(path).status_code == 200
            counts.append(len(made))
        return counts

    assert queries(6) == queries(20)
