from typing import Any

from rest_framework import serializers

from analysis.dashboards.models import Dashboard, Link, Pin
from samplewise.api.views import InTeam

PERIOD = "The last so many months, this one included; a year; a month, such as 2026-03; or all."


def _text(help_text: str, max_length: int = 200) -> serializers.CharField:
    return serializers.CharField(required=False, max_length=max_length, help_text=help_text)


def _id(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(required=False, help_text=help_text)


class PinSerializer(serializers.ModelSerializer[Pin]):
    class Meta:
        model = Pin
        fields = ["id", "dashboard", "position", "title", "width", "kind", "chart"]


class TileSerializer(PinSerializer):
    problem = serializers.CharField(allow_null=True, help_text="Why it cannot be shown.")
    about = serializers.CharField(allow_null=True, help_text="Where it comes from, and what time it covers.")
    unfiltered = serializers.CharField(allow_null=True, help_text="Why the period does not narrow it.")
    method = serializers.ListField(child=serializers.CharField())
    result = serializers.DictField(allow_null=True, help_text="As `Result.to_dict()`. Aggregates only.")
    charts = serializers.DictField(help_text="By name, in Vega-Lite.")

    class Meta:
        model = Pin
        fields = [*PinSerializer.Meta.fields, "problem", "about", "unfiltered", "method", "result", "charts"]


class DashboardSerializer(serializers.ModelSerializer[Dashboard]):
    class Meta:
        model = Dashboard
        fields = ["id", "name", "period", "created_at"]


class DashboardInFull(DashboardSerializer):
    pins = PinSerializer(many=True)

    class Meta:
        model = Dashboard
        fields = [*DashboardSerializer.Meta.fields, "pins"]


class DashboardChange(serializers.Serializer[Any]):
    name = _text("No two of a team's dashboards have the same.", 100)
    period = _text(f"What it opens on. {PERIOD}", 7)


class NewDashboard(DashboardChange, InTeam[Any]):
    name = serializers.CharField(max_length=100)


class _Shown(serializers.Serializer[Any]):
    title = _text("At first, that of what is pinned.")
    width = serializers.ChoiceField(Pin.Width.choices, required=False)


class PinChange(_Shown):
    position = serializers.IntegerField(required=False, min_value=1, max_value=10**6, help_text="1 is the first.")


class NewPin(_Shown):
    kind = serializers.ChoiceField(Pin.Kind.choices)
    chart = _text("Which of the result's charts to draw.", 100)
    survey = _id("For a trend, which takes what `surveys/ID/trend/` takes.")
    question = _text("For a trend.", 250)
    by = _text("The question to split a trend by.", 250)
    where = serializers.ListField(child=serializers.CharField(), required=False, help_text="Each as QUESTION:CODE.")
    answer = _text("The code of the answer that a trend leads with.")
    statistic = serializers.ChoiceField(["proportion", "mean"], required=False)
    without_dont_know = serializers.BooleanField(required=False)
    supplier = _id("Narrows a scorecard.")
    part = _id("Narrows a scorecard.")
    listed = serializers.ChoiceField(["supplier", "part"], required=False, help_text="A whole scorecard's lines.")
    study = _id("For a control chart or study.")
    analysis = _id("For an analysis.")


class NewDashboardLink(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=100, help_text="Who it is for.")
    period = _text(f"The dashboard's own, unless given. {PERIOD}", 7)


class DashboardLinkSerializer(serializers.ModelSerializer[Link]):
    url = serializers.SerializerMethodField(help_text="None once it is revoked.")

    class Meta:
        model = Link
        fields = ["id", "name", "period", "url", "created_at", "revoked_at"]

    def get_url(self, link: Link) -> str | None:
        return None if link.revoked_at else str(self.context["request"].build_absolute_uri(link.get_absolute_url()))


class BriefingItem(serializers.Serializer[Any]):
    topic = serializers.CharField()
    about = serializers.CharField()
    text = serializers.CharField()
    page = serializers.CharField(help_text="The path of the evidence.")


class BriefingTally(serializers.Serializer[Any]):
    name = serializers.CharField()
    count = serializers.IntegerField()


class BriefingSerializer(serializers.Serializer[Any]):
    items = BriefingItem(many=True)
    tallies = BriefingTally(many=True)
