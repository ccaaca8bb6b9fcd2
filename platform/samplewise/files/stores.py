"""Django's storage, with the guarantees that the site needs."""

import os
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage, Storage

from samplewise.files import leftovers


class Watched(Storage):
    """Notes each new file before it is written, so that no crash leaves one that nobody knows of."""

    def _save(self, name: str, content: "File[bytes]") -> str:
        leftovers.watch(name)
        return str(super()._save(name, content))  # type: ignore[misc]

    def delete(self, name: str) -> None:
        super().delete(name)
        leftovers.settle(name)


class DiskStore(Watched, FileSystemStorage):
    """A file that has been saved survives a power cut, as the row that will name it does."""

    def _save(self, name: str, content: "File[bytes]") -> str:
        name = super()._save(name, content)
        # The folders too: they hold its name, and may be as new as it is.
        for part in () if leftovers.is_note(name) else (name, *Path(name).parents):
            descriptor = os.open(self.path(str(part)), os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
        return name
