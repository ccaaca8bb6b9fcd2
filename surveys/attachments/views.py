from django.http import FileResponse
from django.views.decorators.cache import never_cache

from samplewise.accounts.current import PageRequest
from samplewise.documents.replies import download
from surveys.attachments.access import attachment_to_read
from surveys.attachments.models import Attachment


def reply_with(attachment: Attachment) -> FileResponse:
    """As bare bytes: under the type that its name claims, a respondent's file could be loaded as our own script."""
    reply = download(attachment.file.open("rb"), attachment.name)
    reply["Content-Type"] = "application/octet-stream"
    return reply


@never_cache
def file(request: PageRequest, attachment_id: int) -> FileResponse:
    return reply_with(attachment_to_read(request.user, attachment_id))
