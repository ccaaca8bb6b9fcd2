from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.surveys.samples import DESIGN, poll


def test_no_page_asks_the_database_more_for_more_waves(bring, pages_as, editor, survey):
    pages = pages_as(editor)

    def queries():
        counts = []
        for path in ("/", "/surveys/", f"/surveys/{survey}/", f"/surveys/{survey}/trend/?question=trust&by=sex"):
            pages.get(path)
            with CaptureQueriesContext(connection) as made:
                assert pages.get(path).status_code == 200
            counts.append(len(made))
        return counts

    bring(poll(years=[2010, 2011], n=48), **DESIGN)
    few = queries()
    bring(poll(years=range(2012, 2020), n=48), **DESIGN)
    assert queries() == few
