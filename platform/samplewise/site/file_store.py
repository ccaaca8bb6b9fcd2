"""Where stored files are kept: in the data folder, or in the S3 bucket that `S3_URL` names."""

from importlib.util import find_spec
from urllib.parse import parse_qs, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured


def in_bucket(url: str) -> dict[str, object]:
    """The storage setting for `https://KEY:SECRET@HOST/BUCKET[/FOLDER][?region=REGION]`."""
    parts = urlsplit(url)
    bucket, _, folder = parts.path.strip("/").partition("/")
    if parts.scheme not in ("http", "https") or not (parts.username and parts.password and parts.hostname and bucket):
        raise ImproperlyConfigured("S3_URL must be like https://KEY:SECRET@HOST/BUCKET. Write / in a secret as %2F.")
    if not find_spec("storages"):
        raise ImproperlyConfigured('S3_URL needs the "s3" extra. Install it with: pip install ".[s3]"')
    options = {
        "endpoint_url": f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}",
        "access_key": unquote(parts.username),
        "secret_key": unquote(parts.password),
        "region_name": parse_qs(parts.query).get("region", ["us-east-1"])[0],
        "bucket_name": bucket,
        "location": folder,
        "max_memory_size": 32 * 2**20,  # A larger file is read through the disk.
    }
    return {"BACKEND": "samplewise.files.bucket.BucketStore", "OPTIONS": options}
