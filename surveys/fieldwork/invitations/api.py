from typing import Any

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.accounts.roles import EDITORS
from samplewise.api.views import Api, Queued, lists
from samplewise.documents.replies import download
from surveys.fieldwork.invitations import mailings, reminders, services
from surveys.fieldwork.invitations.addresses import provider_path
from surveys.fieldwork.invitations.models import Mailing, ProviderLink, ReminderPlan
from surveys.fieldwork.invitations.views import site_of
from surveys.waves.access import wave_for


class ProviderLinkSerializer(serializers.ModelSerializer[ProviderLink]):
    path = serializers.SerializerMethodField(help_text="It follows the site's address.")

    class Meta:
        model = ProviderLink
        read_only_fields = ["id", "withdrawn"]
        fields = [*read_only_fields, "name", "path", "id_parameter", "on_complete", "on_screen_out", "on_quota_full"]
        validators: list[Any] = []

    def get_path(self, link: ProviderLink) -> str:
        return provider_path(link)


class MessageSerializer(serializers.Serializer[Any]):
    subject = serializers.CharField(max_length=200)
    body = serializers.CharField(max_length=20_000, help_text="With `{link}`, and `{name}` if you like.")


class TranslatedSerializer(MessageSerializer):
    translations = serializers.DictField(child=MessageSerializer(), required=False, help_text="By language, as `es`.")


class MailingSerializer(TranslatedSerializer, serializers.ModelSerializer[Mailing]):
    reminder = serializers.BooleanField(default=False, help_text="To those invited who have yet to answer.")
    sent = serializers.IntegerField(read_only=True)
    refused = serializers.IntegerField(read_only=True)
    unconfirmed = serializers.IntegerField(read_only=True, help_text="May have been sent, and is not sent again.")

    class Meta:
        model = Mailing
        read_only_fields = ["id", "job", "scheduled", "created_at"]
        fields = [
            *read_only_fields,
            "key",
            "reminder",
            "subject",
            "body",
            "translations",
            "sent",
            "refused",
            "unconfirmed",
        ]
        validators: list[Any] = []


class ProviderLinks(Api):
    @lists(ProviderLinkSerializer, by_team=False)
    def get(self, request: Request, wave_id: int) -> Response:
        """A wave's links for panel providers."""
        return self.listed(wave_for(self.user, wave_id, EDITORS).provider_links.all(), ProviderLinkSerializer)

    @extend_schema(request=ProviderLinkSerializer, responses={201: ProviderLinkSerializer})
    def post(self, request: Request, wave_id: int) -> Response:
        """Make a link for a panel provider."""
        wave_for(self.user, wave_id, EDITORS)
        link = services.add_provider_link(wave_id=wave_id, by=self.user, **self.parsed(ProviderLinkSerializer))
        return Response(ProviderLinkSerializer(link).data, status=201)


class WithdrawLink(Api):
    @extend_schema(request=None, responses=ProviderLinkSerializer)
    def post(self, request: Request, link_id: int) -> Response:
        """Close a provider's link, also to those who have begun."""
        return Response(ProviderLinkSerializer(services.withdraw_link(link_id=link_id, by=self.user)).data)


class PersonalLinks(Api):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, wave_id: int) -> FileResponse:
        """Each sampled case's contact details and personal link."""
        return download(services.personal_links(wave_id=wave_id, by=self.user, site=site_of(request)), "links.csv")


class Mailings(Api):
    @lists(MailingSerializer, by_team=False)
    def get(self, request: Request, wave_id: int) -> Response:
        """A wave's invitations and reminders."""
        return self.listed(mailings.mailings_of(wave_for(self.user, wave_id, EDITORS)), MailingSerializer)

    @extend_schema(request=MailingSerializer, responses={202: Queued})
    def post(self, request: Request, wave_id: int) -> Response:
        """Mail personal links to those not yet invited, or a reminder."""
        wave_for(self.user, wave_id, EDITORS)
        given = self.parsed(MailingSerializer)
        mailing = mailings.start_mailing(wave_id=wave_id, by=self.user, site=site_of(request), **given)
        return Response(Queued(mailing).data, status=202)


class ReminderPlanSerializer(TranslatedSerializer):
    after_days = serializers.IntegerField(min_value=1, max_value=reminders.MOST_DAYS, help_text="Since a last message.")
    most = serializers.IntegerField(min_value=1, max_value=reminders.MOST_REMINDERS, help_text="To each person.")


class ReminderSchedule(serializers.Serializer[Any]):
    plan = ReminderPlanSerializer(allow_null=True)


class Reminders(Api):
    @extend_schema(responses=ReminderSchedule)
    def get(self, request: Request, wave_id: int) -> Response:
        """The plan by which reminders go out by themselves, if there is one."""
        plan = ReminderPlan.objects.filter(wave=wave_for(self.user, wave_id, EDITORS)).first()
        return Response(ReminderSchedule({"plan": plan}).data)

    @extend_schema(request=ReminderPlanSerializer, responses=ReminderSchedule)
    def put(self, request: Request, wave_id: int) -> Response:
        """Schedule reminders to those invited who have yet to answer."""
        wave_for(self.user, wave_id, EDITORS)
        given = self.parsed(ReminderPlanSerializer)
        reminders.schedule_reminders(wave_id=wave_id, by=self.user, site=site_of(request), **given)
        return self.get(request, wave_id)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, wave_id: int) -> Response:
        """Stop them."""
        reminders.stop_reminders(wave_id=wave_id, by=self.user)
        return Response(status=204)


urlpatterns = [
    path("waves/<int:wave_id>/reminders/", Reminders.as_view()),
    path("waves/<int:wave_id>/provider-links/", ProviderLinks.as_view()),
    path("waves/<int:wave_id>/personal-links/", PersonalLinks.as_view()),
    path("waves/<int:wave_id>/mailings/", Mailings.as_view()),
    path("provider-links/<int:link_id>/withdraw/", WithdrawLink.as_view()),
]
