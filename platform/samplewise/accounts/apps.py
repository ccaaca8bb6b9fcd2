from importlib import import_module

from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "samplewise.accounts"

    def ready(self) -> None:
        import_module("samplewise.accounts.resets")  # Declares a kind of job.
