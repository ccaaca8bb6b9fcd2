"""API tokens. A token acts as its user, in all of their teams."""

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from samplewise.accounts.models import ApiToken, User
from samplewise.audit import trail
from samplewise.statements import built, columns, parameter, run


def tokens_of(by: User) -> QuerySet[ApiToken]:
    return by.tokens.filter(revoked_at=None).order_by("-id")


@transaction.atomic
def create_token(*, by: User, name: str) -> tuple[ApiToken, str]:
    """The token's record, and its secret, which cannot be shown again."""
    token = ApiToken(user=by, name=name)
    secret = token.draw_secret("sw_")
    token.save()
    trail.record("token.created", token, by=by, team=None)
    return token, secret


@transaction.atomic
def revoke_token(*, token_id: int, by: User) -> None:
    token = get_object_or_404(tokens_of(by), pk=token_id)
    token.revoked_at = timezone.now()
    token.save(update_fields=["revoked_at"])
    trail.record("token.revoked", token, by=by, team=None)


def bearer_of(secret: str) -> User | None:
    live = "FROM accounts_apitoken WHERE digest = %s AND revoked_at IS NULL"
    sql = (
        f"SELECT last_used_on = %s, {columns(User)} FROM accounts_user "
        f"JOIN (SELECT user_id, last_used_on {live}) token ON user_id = id WHERE is_active"
    )
    today, digest = timezone.localdate(), ApiToken.digest_of(secret)
    (rows,) = run((sql, [parameter(ApiToken, "last_used_on", today), digest]))
    if not rows:
        return None
    used_today, *user = rows[0]
    if not used_today:  # By the day, to keep writes off the hot path.
        ApiToken.objects.filter(digest=digest).update(last_used_on=today)
    return built(User, user)
