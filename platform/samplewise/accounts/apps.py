from importlib import import_module

from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "samplewise.accounts"

    def ready(self) -> None:
        for with_jobs in ("invitations", "resets"):
            import_module(f"samplewise.accounts.{with_jobs}")
