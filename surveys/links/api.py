from typing import Any

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response as Reply

from samplewise.api.views import Api, lists
from surveys.links.access import link_to_edit, links_of
from surveys.links.models import Link
from surveys.links.services import create_link, revoke_link
from surveys.links.views import qr_reply


class PublicLinkSerializer(serializers.ModelSerializer[Link]):
    url = serializers.SerializerMethodField()
    started = serializers.IntegerField(read_only=True)
    finished = serializers.IntegerField(read_only=True)

    class Meta:
        model = Link
        read_only_fields = ["id", "wave", "created_at", "revoked_at"]
        fields = [*read_only_fields, "name", "url", "started", "finished"]

    def get_url(self, link: Link) -> str:
        return str(self.context["request"].build_absolute_uri(link.get_absolute_url()))


class _LinkApi(Api):
    def shown(self, link: Link) -> dict[str, Any]:
        counted = links_of(self.user, link.wave_id).get(pk=link.pk)
        return PublicLinkSerializer(counted, context={"request": self.request}).data


class PublicLinks(_LinkApi):
    @lists(PublicLinkSerializer, by_team=False)
    def get(self, request: Request, wave_id: int) -> Reply:
        """A wave's public links, revoked ones included."""
        return self.listed(links_of(self.user, wave_id), PublicLinkSerializer)

    @extend_schema(request=PublicLinkSerializer, responses={201: PublicLinkSerializer})
    def post(self, request: Request, wave_id: int) -> Reply:
        """Make a link through which anyone may fill in the questionnaire."""
        links_of(self.user, wave_id)
        link = create_link(wave_id=wave_id, by=self.user, **self.parsed(PublicLinkSerializer))
        return Reply(self.shown(link), status=201)


class RevokeLink(_LinkApi):
    @extend_schema(request=None, responses=PublicLinkSerializer)
    def post(self, request: Request, link_id: int) -> Reply:
        """Stop a link, and the interviews begun through it."""
        return Reply(self.shown(revoke_link(link_id=link_id, by=self.user)))


class LinkCode(Api):
    @extend_schema(responses={(200, "image/png"): OpenApiTypes.BINARY})
    def get(self, request: Request, link_id: int) -> HttpResponse:
        """The link as a QR code."""
        return qr_reply(request, link_to_edit(self.user, link_id))


urlpatterns = [
    path("waves/<int:wave_id>/public-links/", PublicLinks.as_view()),
    path("public-links/<int:link_id>/revoke/", RevokeLink.as_view()),
    path("public-links/<int:link_id>/qr/", LinkCode.as_view()),
]
