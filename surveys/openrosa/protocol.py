"""The OpenRosa calls under a device's address."""

from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from functools import wraps
from typing import IO, Concatenate, ParamSpec
from xml.etree.ElementTree import Element, SubElement, tostring

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, UnreadablePostError
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.http import parse_http_date_safe
from django.views.decorators.csrf import csrf_exempt
from multipart import MultipartError, ParserLimitReached

from samplestats import InputError
from samplewise.documents.replies import download
from samplewise.errors import Conflict
from samplewise.outages import outage_behind
from samplewise.site.bodies import reads_chunks
from surveys.openrosa.access import device_at
from surveys.openrosa.devices import address_of
from surveys.openrosa.headers import PREFIX
from surveys.openrosa.models import Device, DeviceForm
from surveys.openrosa.posts import read_post
from surveys.openrosa.receiving import receive
from surveys.openrosa.xforms import form_for_devices
from surveys.questionnaire.media import media_of
from surveys.questionnaire.models import MediaFile

P = ParamSpec("P")
_XML = "text/xml; charset=utf-8"


def _for_devices(
    view: Callable[Concatenate[HttpRequest, Device, str, P], HttpResponseBase],
) -> Callable[..., HttpResponseBase]:
    """The view gets the device and its base address. A refusal becomes a message that the device shows."""

    @login_not_required
    @csrf_exempt
    @wraps(view)
    def call(request: HttpRequest, secret: str, *args: P.args, **kwargs: P.kwargs) -> HttpResponseBase:
        try:
            return view(request, device_at(secret), address_of(request, secret), *args, **kwargs)
        except PermissionDenied as refusal:
            return _message(403, str(refusal))
        except Http404:
            return _message(404, "There is nothing here. Check the server address in the app's settings.")
        except InputError as error:
            return _message(400, str(error))
        except Conflict as conflict:
            return _message(409, str(conflict))
        except ParserLimitReached:
            return _message(413, "The post is too large, or has too many files. Send them in several posts.")
        except (MultipartError, UnreadablePostError):
            return _message(400, "The post was cut short or malformed. Send it again.")
        except Exception as error:
            if outage := outage_behind(error):
                return _message(outage.status, outage.detail)
            raise

    return call


@_for_devices
def form_list(request: HttpRequest, device: Device, address: str) -> HttpResponse:
    """A closed wave lists no form, so that no new interview is begun."""
    forms = [form_for_devices(device.wave.version_id)] if device.wave.is_open else []
    entries = [
        {"formID": form.form_id, "name": form.title, "version": form.label, "hash": f"md5:{form.md5}"}
        | {"downloadUrl": f"{address}/forms/{form.pk}/form.xml"}
        | ({"manifestUrl": f"{address}/forms/{form.pk}/manifest"} if form.media or form.files.exists() else {})
        for form in forms
        if request.GET.get("formID", form.form_id) == form.form_id
    ]
    return _listing("xforms", "xformsList", "xform", entries)


@_for_devices
def form(request: HttpRequest, device: Device, address: str, form_id: int) -> HttpResponse:
    # The sandbox keeps a browser from running what an author wrote into the form.
    return HttpResponse(bytes(_form(device, form_id).xml), _XML, headers={"Content-Security-Policy": "sandbox"})


@_for_devices
def manifest(request: HttpRequest, device: Device, address: str, form_id: int) -> HttpResponse:
    served = _form(device, form_id)
    files = [(each.name, each.md5, f"files/{each.pk}") for each in served.files.defer("content").order_by("pk")]
    files += [
        (each.name, each.md5, f"media/{each.pk}")
        for each in media_of(served.media, device.wave.survey_id).values()
        if each
    ]
    entries = [
        {"filename": name, "hash": f"md5:{md5}", "downloadUrl": f"{address}/forms/{form_id}/{place}"}
        for name, md5, place in files
    ]
    return _listing("manifest", "xformsManifest", "mediaFile", entries)


@_for_devices
def media_file(request: HttpRequest, device: Device, address: str, form_id: int, file_id: int) -> HttpResponseBase:
    media = get_object_or_404(
        MediaFile, pk=file_id, survey=device.wave.survey_id, name__in=_form(device, form_id).media
    )
    return _bare(media.file.open("rb"))


@_for_devices
def form_file(request: HttpRequest, device: Device, address: str, form_id: int, file_id: int) -> HttpResponseBase:
    return _bare(bytes(get_object_or_404(_form(device, form_id).files, pk=file_id).content))


@reads_chunks
@_for_devices
def submission(request: HttpRequest, device: Device, address: str) -> HttpResponse:
    if request.method != "POST":
        return HttpResponse(status=204)
    clock = parse_http_date_safe(request.headers.get("Date", ""))
    sent_at = datetime.fromtimestamp(clock, UTC) if clock else None
    with read_post(request, wave_id=device.wave_id) as post:
        stored = receive(device, post, sent_at=sent_at)
    if not stored:
        # A refusal would leave it on the phone.
        return _message(201, "This interview was erased, and is not stored again. Delete it from the phone.")
    held = f"Received, and kept for an editor to review. {stored.get_reason_display()}."
    return _message(201, held if stored.waiting else "Received. Thank you.")


@_for_devices
def elsewhere(request: HttpRequest, device: Device, address: str, rest: str = "") -> HttpResponse:
    if rest:
        raise Http404
    return _message(200, "This address works. Enter it in ODK Collect as the server's URL.")


def _form(device: Device, form_id: int) -> DeviceForm:
    """A later wave's questionnaire and lookup files are not this device's to read."""
    forms = DeviceForm.objects.filter(version__survey=device.wave.survey_id, pk__lte=device.wave.version_id)
    return get_object_or_404(forms.defer("xml"), pk=form_id)


def _bare(content: bytes | IO[bytes]) -> HttpResponseBase:
    """The manifest gives its name. Under a type of its own, a browser might load it as this site's script."""
    return download(content, "file")


def _listing(name: str, namespace: str, item: str, entries: Iterable[Mapping[str, str]]) -> HttpResponse:
    root = Element(name, xmlns=f"http://openrosa.org/xforms/{namespace}")
    for entry in entries:
        element = SubElement(root, item)
        for tag, text in entry.items():
            SubElement(element, tag).text = "".join(filter(str.isprintable, text))
    return _reply(root, 200)


def _message(status: int, text: str) -> HttpResponse:
    root = Element("OpenRosaResponse", xmlns="http://openrosa.org/http/response")
    SubElement(root, "message", nature="error" if status >= 400 else "submit_success").text = text
    return _reply(root, status)


def _reply(root: Element, status: int) -> HttpResponse:
    return HttpResponse(tostring(root, "utf-8", xml_declaration=True), _XML, status)


_BASE = f"{PREFIX[1:]}<slug:secret>"
urlpatterns = [
    path(_BASE, elsewhere, name="collect"),
    path(f"{_BASE}/formList", form_list),
    path(f"{_BASE}/submission", submission),
    path(f"{_BASE}/forms/<int:form_id>/form.xml", form),
    path(f"{_BASE}/forms/<int:form_id>/manifest", manifest),
    path(f"{_BASE}/forms/<int:form_id>/files/<int:file_id>", form_file),
    path(f"{_BASE}/forms/<int:form_id>/media/<int:file_id>", media_file),
    path(f"{_BASE}/<path:rest>", elsewhere),
]
