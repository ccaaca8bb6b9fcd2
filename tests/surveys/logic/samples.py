"""The sample forms kept beside the project, each read once."""

from functools import cache

from surveys.logic import read_xlsform
from tests.shared_files import shared_file


@cache
def sample(name):
    return read_xlsform(shared_file(f"xlsforms/{name}").read_bytes())
