"""Apart from the other store, since it needs the "s3" extra."""

from storages.backends.s3 import S3Storage

from samplewise.files.stores import Watched


class BucketStore(Watched, S3Storage):  # type: ignore[misc]
    pass
