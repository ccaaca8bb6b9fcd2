"""Teams, their members and invitations."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from samplewise.accounts import invitations, resets, teams
from samplewise.accounts.current import PageRequest, current_team, switch_team
from samplewise.accounts.forms import InvitationForm, MemberForm, TeamForm
from samplewise.accounts.models import Invitation
from samplewise.accounts.roles import ADMINS
from samplewise.ui.forms import errors_on, posted
from samplewise.ui.shown_once import secret_to_show, show_once, shown_once


def new_team(request: PageRequest) -> HttpResponse:
    form = TeamForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            switch_team(request, teams.create_team(by=request.user, **form.cleaned_data).pk)
            return redirect("home")
    return render(request, "accounts/new_team.html", {"form": form})


def rename(request: PageRequest) -> HttpResponse:
    team = current_team(request, ADMINS)
    form = TeamForm(posted(request), initial={"name": team.name})
    if form.is_valid():
        with errors_on(form):
            teams.rename_team(team_id=team.pk, by=request.user, **form.cleaned_data)
            return redirect("accounts:members")
    return render(request, "accounts/rename_team.html", {"form": form})


@require_POST
def switch(request: PageRequest, team_id: int) -> HttpResponse:
    switch_team(request, team_id)
    return redirect("home")


def members(request: PageRequest) -> HttpResponse:
    team = current_team(request, ADMINS)
    form = InvitationForm(posted(request))
    if form.is_valid():
        secrets = invitations.invite_all(team_id=team.pk, by=request.user, **form.cleaned_data)
        if mailed := secrets.count(None):
            messages.success(request, f"Mail is on its way to {mailed} {'person' if mailed == 1 else 'people'}.")
        return show_once(request, ".".join(filter(None, secrets)))
    invited = list(invitations.open_invitations(request.user, team.pk))
    new = {Invitation.digest_of(secret): secret for secret in (secret_to_show(request) or "").split(".")}
    context = {
        "team": team,
        "form": form,
        "members": teams.members_of(request.user, team.pk),
        "invitations": invited,
        "links": [
            (each, request.build_absolute_uri(invitations.link_to(new[each.digest])))
            for each in reversed(invited)
            if each.digest in new
        ],
        "mailing": any(each.job and each.job.active for each in invited),
    }
    return shown_once(request, "accounts/members.html", context)


def member(request: PageRequest, member_id: int) -> HttpResponse:
    member = teams.member_to_manage(request.user, member_id)
    if "reset" in request.POST:
        return show_once(request, request.build_absolute_uri(resets.make_link(member_id=member_id, by=request.user)))
    form = MemberForm(posted(request), initial={"role": member.role})
    if form.is_valid():
        with errors_on(form):
            if "remove" in request.POST:
                teams.remove_member(member_id=member_id, by=request.user, reason=form.cleaned_data["reason"])
                messages.success(request, f"{member.user} has left {member.team.name}.")
            else:
                changed = teams.change_role(member_id=member_id, by=request.user, **form.cleaned_data)
                messages.success(request, f"{member.user} is now {changed.role}.")
            return redirect("home" if member.user == request.user else "accounts:members")
    context = {"member": member, "form": form, "may_reset": resets.may_reset(request.user, member.user)}
    return shown_once(request, "accounts/member.html", context)


@require_POST
def revoke_invitation(request: PageRequest, invitation_id: int) -> HttpResponse:
    invitations.revoke_invitation(invitation_id=invitation_id, by=request.user)
    messages.success(request, "The link no longer works.")
    return redirect("accounts:members")
