"""Teams, members, invitations and tokens over the API."""

from django.urls import path
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.accounts import invitations, resets, teams, tokens, users
from samplewise.accounts.models import ApiToken, Invitation, Membership, User
from samplewise.accounts.roles import ADMINS, Role
from samplewise.api.views import Api, InTeam, lists


class TeamSerializer(serializers.Serializer[Membership]):
    id = serializers.IntegerField(source="team_id", read_only=True)
    name = serializers.CharField(source="team.name", max_length=100)
    role = serializers.CharField(read_only=True, help_text="The caller's role.")


class MemberSerializer(serializers.Serializer[Membership]):
    id = serializers.IntegerField(read_only=True)
    username = serializers.CharField(source="user.username", read_only=True)
    name = serializers.CharField(source="user.name", read_only=True)
    role = serializers.ChoiceField(Role.choices)
    reason = serializers.CharField(max_length=500, default="", write_only=True)


class InvitationSerializer(InTeam[Invitation]):
    id = serializers.IntegerField(read_only=True)
    role = serializers.ChoiceField(Role.choices)
    note = serializers.CharField(max_length=150, default="", allow_blank=True, help_text="Their name. They see it.")
    email = serializers.EmailField(
        max_length=254, default="", allow_blank=True, help_text="The link is mailed there, if the site sends mail."
    )
    job = serializers.IntegerField(source="job_id", read_only=True, allow_null=True, help_text="The one that mails it.")
    expires_at = serializers.DateTimeField(read_only=True)
    url = serializers.URLField(read_only=True, required=False, help_text="Given once, unless the link is mailed.")


class TokenSerializer(serializers.Serializer[ApiToken]):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=100)
    last_used_on = serializers.DateField(read_only=True)
    token = serializers.CharField(read_only=True, help_text="Given only when the token is made.")


class ProfileSerializer(serializers.Serializer[User]):
    username = serializers.CharField(read_only=True)
    name = serializers.CharField(max_length=150, allow_blank=True)
    email = serializers.EmailField(max_length=254, allow_blank=True)
    password = serializers.CharField(
        default="", write_only=True, trim_whitespace=False, help_text="Yours, if you have one and give a new address."
    )


class Profile(Api):
    @extend_schema(responses=ProfileSerializer)
    def get(self, request: Request) -> Response:
        """The caller's name and e-mail address."""
        return Response(ProfileSerializer(self.user).data)

    @extend_schema(request=ProfileSerializer, responses=ProfileSerializer)
    def put(self, request: Request) -> Response:
        """Set the caller's name and e-mail address."""
        users.set_profile(by=self.user, **self.parsed(ProfileSerializer))
        return self.get(request)


class Teams(Api):
    @lists(TeamSerializer, by_team=False)
    def get(self, request: Request) -> Response:
        """The caller's teams."""
        return self.listed(self.user.memberships.select_related("team"), TeamSerializer)

    @extend_schema(request=TeamSerializer, responses={201: TeamSerializer})
    def post(self, request: Request) -> Response:
        """Start a team, with the caller as its admin."""
        team = teams.create_team(by=self.user, **self.parsed(TeamSerializer)["team"])
        return Response(TeamSerializer(self.user.places[team.pk]).data, status=201)


class OneTeam(Api):
    @extend_schema(request=TeamSerializer, responses=TeamSerializer)
    def put(self, request: Request, team_id: int) -> Response:
        """Rename a team."""
        teams.rename_team(team_id=team_id, by=self.user, **self.parsed(TeamSerializer)["team"])
        return Response(TeamSerializer(self.user.places[team_id]).data)


class Members(Api):
    @lists(MemberSerializer)
    def get(self, request: Request) -> Response:
        """A team's members."""
        return self.listed(teams.members_of(self.user, self.team(ADMINS).pk), MemberSerializer)


class Member(Api):
    @extend_schema(request=MemberSerializer, responses=MemberSerializer)
    def put(self, request: Request, member_id: int) -> Response:
        """Change a member's role."""
        change = self.parsed(MemberSerializer)
        member = teams.change_role(member_id=member_id, by=self.user, **change | {"role": Role(change["role"])})
        return Response(MemberSerializer(member).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, member_id: int) -> Response:
        """Remove a member from the team."""
        teams.remove_member(member_id=member_id, by=self.user)
        return Response(status=204)


class PasswordLink(Api):
    @extend_schema(request=None, responses={201: inline_serializer("PasswordLink", {"url": serializers.URLField()})})
    def post(self, request: Request, member_id: int) -> Response:
        """Make a link by which a member sets a new password, once and within a day."""
        link = resets.make_link(member_id=member_id, by=self.user)
        return Response({"url": request.build_absolute_uri(link)}, status=201)


class Invitations(Api):
    @lists(InvitationSerializer)
    def get(self, request: Request) -> Response:
        """Invitations that can still be accepted."""
        return self.listed(invitations.open_invitations(self.user, self.team(ADMINS).pk), InvitationSerializer)

    @extend_schema(request=InvitationSerializer, responses={201: InvitationSerializer})
    def post(self, request: Request) -> Response:
        """Make or mail a link that admits one person within a week."""
        team = self.team(ADMINS)
        invitation, secret = invitations.invite(team_id=team.pk, by=self.user, **self.parsed(InvitationSerializer))
        link = {"url": request.build_absolute_uri(invitations.link_to(secret))} if secret else {}
        return Response({**InvitationSerializer(invitation).data, **link}, status=201)


class OneInvitation(Api):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, invitation_id: int) -> Response:
        """Withdraw an invitation."""
        invitations.revoke_invitation(invitation_id=invitation_id, by=self.user)
        return Response(status=204)


class Tokens(Api):
    @lists(TokenSerializer, by_team=False)
    def get(self, request: Request) -> Response:
        """The caller's tokens."""
        return self.listed(tokens.tokens_of(self.user), TokenSerializer)

    @extend_schema(request=TokenSerializer, responses={201: TokenSerializer})
    def post(self, request: Request) -> Response:
        """Make another token for the caller."""
        token, secret = tokens.create_token(by=self.user, **self.parsed(TokenSerializer))
        return Response({**TokenSerializer(token).data, "token": secret}, status=201)


class Token(Api):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        """Revoke one of the caller's tokens."""
        tokens.revoke_token(token_id=token_id, by=self.user)
        return Response(status=204)


urlpatterns = [
    path("account/", Profile.as_view()),
    path("teams/", Teams.as_view()),
    path("teams/<int:team_id>/", OneTeam.as_view()),
    path("members/", Members.as_view()),
    path("members/<int:member_id>/", Member.as_view()),
    path("members/<int:member_id>/password-link/", PasswordLink.as_view()),
    path("invitations/", Invitations.as_view()),
    path("invitations/<int:invitation_id>/", OneInvitation.as_view()),
    path("tokens/", Tokens.as_view()),
    path("tokens/<int:token_id>/", Token.as_view()),
]
