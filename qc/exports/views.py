from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from qc.exports.services import export_inspection
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import EDITORS


@require_POST
def export(request: PageRequest, format: str) -> HttpResponse:
    return redirect(export_inspection(team_id=current_team(request, EDITORS).pk, by=request.user, format=format))
