import hashlib
import secrets
from functools import cached_property

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Lower

from samplewise.accounts.roles import Role

_LOCKED = f"{UNUSABLE_PASSWORD_PREFIX}locked-"


class User(AbstractBaseUser):
    """Deactivated, never deleted: records and the audit trail keep pointing to them."""

    username = models.CharField("user name", max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    name = models.CharField(max_length=150, blank=True)
    email = models.EmailField(blank=True)
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    USERNAME_FIELD = "username"
    objects = BaseUserManager["User"]()

    team_reached: int | None = None
    """The first team whose access check this request has passed, which is the one that its page is about."""

    def __str__(self) -> str:
        return self.name or self.username

    @classmethod
    def normalize_username(cls, username: str) -> str:
        """Phones capitalise the first letter, so case does not count."""
        return super().normalize_username(username).strip().lower()

    def lock(self) -> None:
        """Ends their password and sign-in links, and mail brings them no other. An admin's link does."""
        self.password = f"{_LOCKED}{secrets.token_hex()}"

    @property
    def is_locked(self) -> bool:
        return self.password.startswith(_LOCKED)

    @cached_property
    def places(self) -> dict[int, "Membership"]:
        """Their memberships by team id, read once a request."""
        return {place.team_id: place for place in self.memberships.select_related("team").order_by("id")}

    def forget_places(self) -> None:
        vars(self).pop("places", None)

    def role_in(self, team_id: int) -> Role | None:
        return Role(self.places[team_id].role) if team_id in self.places else None


class Team(models.Model):
    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(Lower("name"), name="one_team_per_name")]

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    team = models.ForeignKey(Team, models.PROTECT, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role.choices)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "user"], name="one_role_per_team")]

    def __str__(self) -> str:
        return self.user.username


class Secret(models.Model):
    """Something that a bearer of a random secret may use. Only the secret's hash is stored."""

    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @staticmethod
    def digest_of(secret: str) -> str:
        # The secret is 256 random bits, so a fast hash is as safe as a slow one.
        return hashlib.sha256(secret.encode()).hexdigest()

    def draw_secret(self, prefix: str = "") -> str:
        secret = prefix + secrets.token_urlsafe(32)
        self.digest = self.digest_of(secret)
        return secret


class Invitation(Secret):
    team = models.ForeignKey(Team, models.PROTECT, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role.choices)
    note = models.CharField(max_length=150, blank=True)
    email = models.EmailField(blank=True, default="")
    job = models.ForeignKey("jobs.Job", models.PROTECT, null=True, related_name="+")
    """The one that mails it."""
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    expires_at = models.DateTimeField()
    accepted_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Invitation as {self.role}"


class ApiToken(Secret):
    user = models.ForeignKey(User, models.PROTECT, related_name="tokens")
    name = models.CharField(max_length=100)
    last_used_on = models.DateField(null=True)

    def __str__(self) -> str:
        return self.name


class PasswordReset(Secret):
    user = models.ForeignKey(User, models.PROTECT, related_name="resets")
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    """The admin who made the link, unless it was mailed."""
