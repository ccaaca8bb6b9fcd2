from typing import Any

from django.db.models import F
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from qc.trends.models import Change, Score
from qc.trends.scorecards import periods, showing
from qc.trends.scorecards.cards import Card, Side, card_for
from qc.trends.scorecards.totals import Totals
from samplestats.core.plain import records
from samplestats.quality.suppliers.drift import THRESHOLD
from samplewise.accounts.roles import READERS
from samplewise.api.views import Api, lists


class ScorecardQuery(serializers.Serializer[Any]):
    period = serializers.CharField(default=periods.USUAL, help_text=periods.HELP)
    supplier = serializers.IntegerField(default=None, help_text="Only this supplier's lots, by id.")
    part = serializers.IntegerField(default=None, help_text="Only lots of this part, by id.")


class ScoredLotsQuery(ScorecardQuery):
    decision = serializers.ChoiceField(["accept", "reject"], default="")
    defect = serializers.CharField(
        default="", help_text="Only lots that had this defect, as the Pareto table names it."
    )


def _interval(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.FloatField(), allow_null=True, help_text=help_text)


class ScorecardTotals(serializers.Serializer[Totals]):
    lots = serializers.IntegerField()
    accepted = serializers.IntegerField()
    rejected = serializers.IntegerField()
    items = serializers.IntegerField()
    defective = serializers.IntegerField()
    rate = serializers.FloatField(allow_null=True, help_text="The mean of the lots' unbiased estimates.")
    interval = _interval("Gaffke's 95% limits, which allow for lots of mixed quality.")
    steady_interval = _interval("Pooled Clopper-Pearson 95% limits, which hold if quality is steady.")
    defects_per_item = serializers.FloatField(allow_null=True, help_text="In the lots whose plans count defects.")
    items_saved = serializers.IntegerField(allow_null=True, help_text="Against single plans with the same risks.")
    share_saved = serializers.FloatField(allow_null=True)


class ScorecardLine(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="subject.pk")
    name = serializers.CharField(source="subject.name")
    drifting = serializers.BooleanField()
    watched = serializers.BooleanField(help_text="At least halfway to a signal, and not yet drifting.")
    totals = ScorecardTotals()


class Scorecard(serializers.Serializer[Any]):
    finding = serializers.CharField()
    up_to_date = serializers.BooleanField(help_text="False for the moment that a new verdict takes to be counted.")
    totals = ScorecardTotals()
    earlier = ScorecardTotals(help_text="For the equally long period before.")
    months = serializers.ListField(child=serializers.DictField(), help_text="`month`, `lots`, `rejected` and `rate`.")
    pareto = serializers.ListField(child=serializers.DictField(), help_text="`defect`, `count`, `share`, `running`.")
    drifting = serializers.ListField(child=serializers.DictField(), help_text="`supplier`, `part` and `at`.")
    watched = serializers.ListField(child=serializers.DictField(), help_text="`supplier`, `part` and `drift`.")


class ScoredLot(serializers.ModelSerializer[Score]):
    id = serializers.IntegerField(source="lot_id")
    code = serializers.CharField(source="lot.code")
    part = serializers.CharField(source="lot.part.name")
    supplier = serializers.CharField(source="lot.supplier.name")
    decision = serializers.CharField(source="lot.decision")
    n = serializers.IntegerField(source="lot.n")
    defective = serializers.IntegerField(source="lot.defective")
    drift = serializers.SerializerMethodField(help_text="The CUSUM after this lot. It signals at 1.")

    class Meta:
        model = Score
        fields = ["id", "code", "part", "supplier", "decided_at", "decision", "n", "defective", "rate", "drift"]

    @extend_schema_field(serializers.FloatField(allow_null=True))
    def get_drift(self, score: Score) -> float | None:
        return score.drift / THRESHOLD if score.steps else None


class ScorecardApi(Api):
    def asked(self, query: type[ScorecardQuery]) -> dict[str, Any]:
        given = self.request.query_params.dict()
        return self.parsed(query, {name: given[name] for name in given.keys() - {"team", "limit", "cursor"}})

    def card(self, **asked: Any) -> Card:
        return card_for(self.user, lambda: self.team(READERS), **asked)


class OneScorecard(ScorecardApi):
    @extend_schema(parameters=[ScorecardQuery], responses=Scorecard)
    def get(self, request: Request) -> Response:
        """The scorecard of a team, a supplier, a part, or one supplier's part."""
        card = self.card(**self.asked(ScorecardQuery))
        months = card.by_month.items()
        reply = {
            "finding": showing.finding(card),
            "up_to_date": not Change.objects.filter(team=card.team_id).exists(),
            "totals": card.totals,
            "earlier": card.earlier,
            "months": [
                {"month": f"{m:%Y-%m}", "lots": t.lots, "rejected": t.rejected, "rate": t.rate} for m, t in months
            ],
            "pareto": records(card.pareto),
            "watched": [
                {"supplier": s.supplier_id, "part": s.part_id, "drift": way} for s, way in card.watched.items()
            ],
            "drifting": [{"supplier": s.supplier_id, "part": s.part_id, "at": s.drifted_at} for s in card.drifting],
        }
        return Response(Scorecard(reply).data)


_LINES = inline_serializer(
    "ScorecardLines", {"results": ScorecardLine(many=True), "next": serializers.URLField(allow_null=True)}
)


class Lines(ScorecardApi):
    @extend_schema(parameters=[ScorecardQuery], responses=_LINES)
    def get(self, request: Request, side: Side) -> Response:
        """Each one's totals, on one page: those that are drifting first, and then the worst."""
        lines = self.card(**self.asked(ScorecardQuery)).lines(side)
        return Response({"results": ScorecardLine(lines, many=True).data, "next": None})


class ScoredLots(ScorecardApi):
    @extend_schema(parameters=[ScoredLotsQuery])
    @lists(ScoredLot)
    def get(self, request: Request) -> Response:
        """The lots behind a scorecard, each with its unbiased estimate. For editors."""
        asked = self.asked(ScoredLotsQuery)
        among_lots = {name: asked.pop(name) for name in ("decision", "defect")}
        return self.listed(self.card(**asked).scores(self.user, **among_lots).annotate(id=F("lot")), ScoredLot)


urlpatterns = [
    path("scorecards/", OneScorecard.as_view()),
    path("scorecards/suppliers/", Lines.as_view(), {"side": "supplier"}),
    path("scorecards/parts/", Lines.as_view(), {"side": "part"}),
    path("scorecards/lots/", ScoredLots.as_view()),
]
