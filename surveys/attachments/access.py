from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import COLLECTORS, EDITORS
from surveys.attachments.models import Attachment
from surveys.interviews.access import response_to_use


def attachment_to_read(by: User, attachment_id: int) -> Attachment:
    """Open to those who may open its response. One that has no response yet is for editors."""
    attachment = owned(Attachment.objects.all(), attachment_id, by=by, roles=COLLECTORS, team="wave__survey__team")
    if attachment.response_id:
        response_to_use(by, attachment.response_id)
    else:
        team_for(by, attachment.wave.survey.team_id, EDITORS)
    return attachment
