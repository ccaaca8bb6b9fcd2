"""All that a site holds, to compare before and after a failure."""

from django.db import connection


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def everything_stored(folder=None):
    """Each table's rows, apart from the jobs' own, and the names of the files."""
    tables = [name for name in connection.introspection.table_names() if name != "jobs_job"]
    with connection.cursor() as cursor:
        rows = {name: sorted(map(repr, cursor.execute(f'SELECT * FROM "{name}"').fetchall())) for name in tables}
    return rows | {"files": folder and files_in(folder)}
