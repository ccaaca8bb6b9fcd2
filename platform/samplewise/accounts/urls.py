from django.contrib.auth.views import LogoutView
from django.urls import path

from samplewise.accounts.views import account, entry, team

app_name = "accounts"
urlpatterns = [
    path("sign-in/", entry.sign_in, name="sign_in"),
    path("sign-in/link/", entry.sign_in_by_link, name="sign_in_by_link"),
    path("sign-in/forgot/", entry.forgot, name="forgot"),
    path("sign-in/reset/<slug:secret>/", entry.reset, name="reset"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("join/<slug:secret>/", entry.join, name="join"),
    path("account/", account.profile, name="profile"),
    path("account/password/", account.password, name="password"),
    path("account/tokens/", account.api_tokens, name="tokens"),
    path("account/tokens/<int:token_id>/revoke/", account.revoke_token, name="revoke_token"),
    path("teams/new/", team.new_team, name="new_team"),
    path("teams/<int:team_id>/switch/", team.switch, name="switch_team"),
    path("members/", team.members, name="members"),
    path("members/team-name/", team.rename, name="rename_team"),
    path("members/<int:member_id>/", team.member, name="member"),
    path("members/invitations/<int:invitation_id>/revoke/", team.revoke_invitation, name="revoke_invitation"),
]
