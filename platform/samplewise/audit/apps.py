from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate

from samplewise.audit.guards import install_guards


class AuditConfig(AppConfig):
    name = "samplewise.audit"

    def ready(self) -> None:
        post_migrate.connect(install_guards, sender=self)
        import_module("samplewise.backups.erasures")  # Copies each erasure's entry to the data folder.
