from analysis.demo import lots, suppliers
from qc.trends.models import Alert, Stream, Study
from samplewise.jobs.models import Job


def test_the_demo_has_a_slipping_supplier_a_chart_that_signals_and_a_classifier(admin, team):
    lots.fill(admin, team)
    suppliers.fill(admin, team)

    slipping = {stream.supplier.name for stream in Stream.objects.exclude(drifted_at=None)}
    assert slipping & {"Keel Metalworks", "Northgate Foundry"} == {"Keel Metalworks"}
    assert set(Alert.objects.filter(closed_at=None).values_list("kind", flat=True)) == set(Alert.Kind.values)
    assert Study.objects.get(method=Study.Method.CLASSIFIER).classifier
    assert not Job.objects.exclude(status="done").exists()
