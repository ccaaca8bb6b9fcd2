from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import EDITORS
from samplewise.audit.trail import entries_of
from samplewise.ui.paging import page_of, search_words


def trail(request: PageRequest) -> HttpResponse:
    entries = entries_of(request.user, current_team(request, EDITORS).pk)
    for word in search_words(request):
        fields = ("action", "subject", "reason", "by__username", "by__name")
        entries = entries.filter(Q(*((f"{field}__icontains", word) for field in fields), _connector=Q.OR))
    return render(request, "audit/trail.html", {"page": page_of(request, entries)})


app_name = "audit"
urlpatterns = [path("", trail, name="trail")]
