from dataclasses import asdict
from typing import Any

from django.http import FileResponse
from django.urls import include, path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.api.views import Api, lists
from surveys.designer.access import work_for
from surveys.designer.documents.codebook import entries_of
from surveys.designer.documents.comparison import compare
from surveys.designer.documents.downloads import file_of
from surveys.designer.editing import read_edit
from surveys.designer.review import review
from surveys.designer.services import attach_lookup, edit_draft
from surveys.logic.advice import length_of
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.api import FormMedia, media_state
from surveys.questionnaire.drafts import Work, step_back
from surveys.questionnaire.media import add_media, names_in
from surveys.questionnaire.models import Change, Version
from surveys.questionnaire.renames import mark_renames, new_names
from surveys.questionnaire.services import publish

_LANGUAGE = OpenApiParameter("language", str, description="A language's name or code. The default one unless given.")


class AtRevision(serializers.Serializer[Any]):
    revision = serializers.IntegerField(min_value=0, max_value=2**31 - 1, help_text="The one that you last read.")


class NewEdit(AtRevision):
    edit = serializers.DictField(help_text="An `action` and its fields. docs/api.md lists them.")


class NewLookup(AtRevision):
    file = serializers.FileField()
    name = serializers.CharField(max_length=100, required=False, help_text="The file's own name unless given.")


class NewRenames(AtRevision):
    was = serializers.DictField(
        child=serializers.CharField(allow_blank=True), help_text="By new name: the old one, or an empty text for none."
    )


class RemarkSerializer(serializers.Serializer[Any]):
    level = serializers.CharField(help_text="`fault`, `warning` or `advice`. Only a fault stops publishing.")
    item = serializers.CharField()
    column = serializers.CharField()
    message = serializers.CharField()
    reason = serializers.CharField()
    key = serializers.CharField(help_text="What the edit `dismiss` takes.")
    dismissed = serializers.BooleanField()


class QuestionnaireState(AtRevision):
    number = serializers.IntegerField(allow_null=True, help_text="Null for a draft.")
    item = serializers.CharField(help_text="After an edit, the question or group that it made or changed.")
    questionnaire = serializers.DictField()
    remarks = RemarkSerializer(many=True)
    minutes = serializers.DictField(child=serializers.FloatField(), help_text="Rough length by `phone` and `web`.")


class VersionSerializer(serializers.ModelSerializer[Version]):
    class Meta:
        model = Version
        fields = ["number", "changed_at"]


class QuestionnaireRows(serializers.Serializer[Any]):
    results = serializers.ListField(child=serializers.DictField())
    next = serializers.URLField(allow_null=True)


def _state(work: Work, item: str = "", *, thorough: bool = False) -> Response:
    return Response(
        {
            "revision": work.revision,
            "number": work.version.number if work.version else None,
            "item": item,
            "questionnaire": work.draft.questionnaire.model_dump(),
            "remarks": [asdict(remark) for remark in review(work, thorough=thorough)],
            "minutes": asdict(length_of(work.draft.questionnaire)),
        }
    )


class Versions(Api):
    @lists(VersionSerializer, by_team=False)
    def get(self, request: Request, survey_id: int) -> Response:
        """The published versions of a survey's questionnaire."""
        published = survey_to_edit(self.user, survey_id).versions.exclude(number=None)
        return self.listed(published.defer("definition"), VersionSerializer)

    @extend_schema(request=AtRevision, responses=VersionSerializer)
    def post(self, request: Request, survey_id: int) -> Response:
        """Publish the draft as the next version."""
        survey_to_edit(self.user, survey_id)
        return Response(VersionSerializer(publish(survey_id=survey_id, by=self.user, **self.parsed(AtRevision))).data)


class OneVersion(Api):
    @extend_schema(responses=QuestionnaireState)
    def get(self, request: Request, survey_id: int, version: str) -> Response:
        """A version by its number, or `draft`, with its faults and advice."""
        return _state(work_for(self.user, survey_id, version), thorough=True)


class Edits(Api):
    @extend_schema(request=NewEdit, responses=QuestionnaireState)
    def post(self, request: Request, survey_id: int) -> Response:
        """Edit the draft. It is 409 if someone has changed the same part since `revision`."""
        survey_to_edit(self.user, survey_id)
        sent = self.parsed(NewEdit)
        edit = read_edit(sent["edit"])
        return _state(*edit_draft(survey_id=survey_id, by=self.user, revision=sent["revision"], edit=edit))


class Steps(Api):
    @extend_schema(request=AtRevision, responses=QuestionnaireState)
    def post(self, request: Request, survey_id: int, stack: Change.Stack) -> Response:
        """Undo the draft's last change, or redo the last one undone."""
        survey_to_edit(self.user, survey_id)
        return _state(step_back(survey_id=survey_id, by=self.user, stack=stack, **self.parsed(AtRevision))[0])


class Lookups(Api):
    parser_classes = [MultiPartParser]

    @extend_schema(request=NewLookup, responses=QuestionnaireState)
    def post(self, request: Request, survey_id: int) -> Response:
        """Attach a table to the draft, for file-based choices and `pulldata`."""
        survey_to_edit(self.user, survey_id)
        return _state(attach_lookup(survey_id=survey_id, by=self.user, **self.parsed(NewLookup))[0])


class Renames(Api):
    @extend_schema(responses=QuestionnaireRows)
    def get(self, request: Request, survey_id: int) -> Response:
        """The draft's questions with new names, and the earlier variables that each could continue."""
        return Response({"results": [asdict(each) for each in new_names(work_for(self.user, survey_id))], "next": None})

    @extend_schema(request=NewRenames, responses=QuestionnaireState)
    def post(self, request: Request, survey_id: int) -> Response:
        """Say which of them are earlier questions renamed."""
        survey_to_edit(self.user, survey_id)
        return _state(mark_renames(survey_id=survey_id, by=self.user, **self.parsed(NewRenames)))


class DraftMedia(Api):
    parser_classes = [MultiPartParser]

    @extend_schema(responses=FormMedia)
    def get(self, request: Request, survey_id: int) -> Response:
        """The pictures, sounds and films that the draft names."""
        return media_state(names_in(work_for(self.user, survey_id).draft.questionnaire), survey_id)

    @extend_schema(request=FormMedia, responses=FormMedia)
    def post(self, request: Request, survey_id: int) -> Response:
        """Upload some of them, under the names that the draft gives."""
        named = names_in(work_for(self.user, survey_id).draft.questionnaire)
        add_media(survey_id=survey_id, by=self.user, named=named, **self.parsed(FormMedia))
        return media_state(named, survey_id)


class Codebook(Api):
    @extend_schema(parameters=[_LANGUAGE], responses=QuestionnaireRows)
    def get(self, request: Request, survey_id: int, version: str) -> Response:
        """A version's variables, with their codes and who is asked."""
        questionnaire = work_for(self.user, survey_id, version).draft.questionnaire
        entries = entries_of(questionnaire, request.query_params.get("language", ""))
        return Response({"results": [asdict(entry) for entry in entries], "next": None})


class Differences(Api):
    @extend_schema(responses=QuestionnaireRows)
    def get(self, request: Request, survey_id: int, version: str, since: str) -> Response:
        """What has changed in a version since another."""
        found = compare(work_for(self.user, survey_id, since), work_for(self.user, survey_id, version))
        return Response({"results": [asdict(difference) for difference in found], "next": None})


class Files(Api):
    @extend_schema(parameters=[_LANGUAGE], responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, survey_id: int, version: str, name: str) -> FileResponse:
        """A version's `xlsform.xlsx`, `questionnaire.pdf` or `codebook.xlsx`, or one of its lookup files."""
        return file_of(work_for(self.user, survey_id, version), name, request.query_params.get("language", ""))


routes = [
    path("edits/", Edits.as_view()),
    path("undo/", Steps.as_view(), {"stack": Change.Stack.UNDO}),
    path("redo/", Steps.as_view(), {"stack": Change.Stack.REDO}),
    path("lookups/", Lookups.as_view()),
    path("renames/", Renames.as_view()),
    path("media/", DraftMedia.as_view()),
    path("versions/", Versions.as_view()),
    path("versions/<str:version>/", OneVersion.as_view()),
    path("versions/<str:version>/codebook/", Codebook.as_view()),
    path("versions/<str:version>/since/<str:since>/", Differences.as_view()),
    path("versions/<str:version>/files/<str:name>", Files.as_view()),
]
urlpatterns = [path("surveys/<int:survey_id>/questionnaire/", include(routes))]
