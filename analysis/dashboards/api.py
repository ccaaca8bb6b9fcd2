from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.dashboards import access, services
from analysis.dashboards import serializers as shapes
from analysis.dashboards.briefing import briefing_for
from analysis.dashboards.sources.exhibit import Wanted
from analysis.dashboards.tiles import tile_of
from qc.trends.scorecards.periods import Period
from samplewise.accounts.roles import EDITORS, READERS
from samplewise.api.views import Api, lists


class Dashboards(Api):
    @lists(shapes.DashboardSerializer)
    def get(self, request: Request) -> Response:
        """A team's dashboards."""
        return self.listed(access.dashboards_of(self.user, self.team(READERS).pk), shapes.DashboardSerializer)

    @extend_schema(request=shapes.NewDashboard, responses={201: shapes.DashboardInFull})
    def post(self, request: Request) -> Response:
        """Start a dashboard."""
        made = services.create_dashboard(
            team_id=self.team(EDITORS).pk, by=self.user, **self.parsed(shapes.NewDashboard)
        )
        return Response(shapes.DashboardInFull(made).data, status=201)


class OneDashboard(Api):
    @extend_schema(responses=shapes.DashboardInFull)
    def get(self, request: Request, dashboard_id: int) -> Response:
        """A dashboard and its pins, in order. Each pin's figures are at `pins/ID/`."""
        return Response(shapes.DashboardInFull(access.dashboard_for(self.user, dashboard_id, READERS)).data)

    @extend_schema(request=shapes.DashboardChange, responses=shapes.DashboardInFull)
    def patch(self, request: Request, dashboard_id: int) -> Response:
        """Rename a dashboard, or set the period that it opens on."""
        changed = services.change_dashboard(
            dashboard_id=dashboard_id, by=self.user, **self.parsed(shapes.DashboardChange)
        )
        return Response(shapes.DashboardInFull(changed).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, dashboard_id: int) -> Response:
        """Delete a dashboard with its pins and links."""
        services.delete_dashboard(dashboard_id=dashboard_id, by=self.user)
        return Response(status=204)


class Pins(Api):
    @extend_schema(request=shapes.NewPin, responses={201: shapes.PinSerializer})
    def post(self, request: Request, dashboard_id: int) -> Response:
        """Pin a trend, scorecard, study or analysis. Pinning the same again changes nothing."""
        body = self.parsed(shapes.NewPin)
        shown = {name: body.pop(name) for name in ("title", "width", "chart") if name in body}
        pin = services.add_pin(dashboard_id=dashboard_id, by=self.user, wanted=Wanted(**body), **shown)
        return Response(shapes.PinSerializer(pin).data, status=201)


class OnePin(Api):
    @extend_schema(parameters=[OpenApiParameter("period", description=shapes.PERIOD)], responses=shapes.TileSerializer)
    def get(self, request: Request, pin_id: int) -> Response:
        """A pin's finding, tables and charts as they stand now, without single records."""
        pin = access.pin_for(self.user, pin_id, READERS)
        tile = tile_of(pin, Period.named(request.query_params.get("period") or pin.dashboard.period))
        exhibit = tile.exhibit
        figures = {
            "problem": tile.problem or None,
            "about": exhibit and exhibit.about,
            "unfiltered": exhibit and (exhibit.unfiltered or None),
            "method": exhibit.method if exhibit else [],
            "result": exhibit and exhibit.result.to_dict(),
            "charts": exhibit.result.charts if exhibit else {},
        }
        return Response({**shapes.PinSerializer(pin).data, **figures})

    @extend_schema(request=shapes.PinChange, responses=shapes.PinSerializer)
    def patch(self, request: Request, pin_id: int) -> Response:
        """Move, widen or retitle a pin."""
        pin = services.change_pin(pin_id=pin_id, by=self.user, **self.parsed(shapes.PinChange))
        return Response(shapes.PinSerializer(pin).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pin_id: int) -> Response:
        """Take a pin off its dashboard."""
        services.remove_pin(pin_id=pin_id, by=self.user)
        return Response(status=204)


class DashboardLinks(Api):
    @lists(shapes.DashboardLinkSerializer, by_team=False)
    def get(self, request: Request, dashboard_id: int) -> Response:
        """A dashboard's read-only links."""
        return self.listed(access.links_of(self.user, dashboard_id), shapes.DashboardLinkSerializer)

    @extend_schema(request=shapes.NewDashboardLink, responses={201: shapes.DashboardLinkSerializer})
    def post(self, request: Request, dashboard_id: int) -> Response:
        """Make a link that shows the dashboard's aggregates to anyone who has it."""
        link = services.create_link(dashboard_id=dashboard_id, by=self.user, **self.parsed(shapes.NewDashboardLink))
        return Response(shapes.DashboardLinkSerializer(link, context={"request": request}).data, status=201)


class OneDashboardLink(Api):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, link_id: int) -> Response:
        """Revoke a link for good."""
        services.revoke_link(link_id=link_id, by=self.user)
        return Response(status=204)


class OneBriefing(Api):
    @extend_schema(
        parameters=[OpenApiParameter("team", description="Its id or name.")], responses=shapes.BriefingSerializer
    )
    def get(self, request: Request) -> Response:
        """What the home page tells a manager, the most important first."""
        return Response(shapes.BriefingSerializer(briefing_for(self.user, self.team(READERS))).data)


urlpatterns = [
    path("briefing/", OneBriefing.as_view()),
    path("dashboards/", Dashboards.as_view()),
    path("dashboards/<int:dashboard_id>/", OneDashboard.as_view()),
    path("dashboards/<int:dashboard_id>/pins/", Pins.as_view()),
    path("dashboards/<int:dashboard_id>/links/", DashboardLinks.as_view()),
    path("pins/<int:pin_id>/", OnePin.as_view()),
    path("dashboard-links/<int:link_id>/", OneDashboardLink.as_view()),
]
