from importlib import import_module

from django.apps import AppConfig


class UploadsConfig(AppConfig):
    name = "samplewise.uploads"

    def ready(self) -> None:
        import_module("samplewise.uploads.services")  # Declares its kind of job.
