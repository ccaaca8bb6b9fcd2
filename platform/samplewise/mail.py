"""Sending plain-text mail through the server that `EMAIL_URL` names. Send from a job: a server can be slow."""

from email.utils import formataddr, parseaddr

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.core.validators import validate_email

from samplewise.errors import Conflict

NOT_CONFIGURED = "Mail is not set up. Ask whoever runs this site to set EMAIL_URL and EMAIL_FROM."
LONGEST_HEADER = 200


class NotSent(Conflict):
    """The message did not leave. The text says why."""


def is_configured() -> bool:
    return bool(settings.EMAIL_HOST and settings.DEFAULT_FROM_EMAIL)


def send(*, to: str, subject: str, body: str, sender_name: str = "", reply_to: str = "") -> None:
    """Send one message to one address, so that no recipient learns of another. Any argument may be users' text."""
    if not is_configured():
        raise NotSent(NOT_CONFIGURED)
    name, address = parseaddr(settings.DEFAULT_FROM_EMAIL)
    message = EmailMessage(
        subject=_header_text(subject),
        body=body,
        from_email=formataddr((_header_text(sender_name) or name, address)),
        to=[_one_address(to)],
        reply_to=[_one_address(reply_to)] if reply_to else None,
        headers={"Auto-Submitted": "auto-generated"},
    )
    try:
        message.send()
    except OSError as error:  # smtplib's errors are of this kind too.
        raise NotSent(f"The mail server did not take the message: {error}") from error


def _header_text(text: str) -> str:
    """A line break would start another header, and mail programs decode what follows `=?`."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(printable.split()).replace("=?", "= ?")[:LONGEST_HEADER]


def is_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return len(text) <= 254


def _one_address(address: str) -> str:
    if not is_address(address):
        raise NotSent("That is not one e-mail address. Give one, such as ada@example.org.")
    return address
