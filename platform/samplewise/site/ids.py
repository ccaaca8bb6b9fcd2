"""An id from a query or a body may be too large for any database. Django allows for that, except in a foreign key."""

from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db.models import BigIntegerField, ForeignKey
from django.db.models.fields.related_lookups import RelatedExact


class _ExactId(RelatedExact):
    def as_sql(self, compiler: Any, connection: Any) -> Any:
        if isinstance(self.rhs, int) and abs(self.rhs) > BigIntegerField.MAX_BIGINT:
            raise EmptyResultSet
        return super().as_sql(compiler, connection)


def let_huge_ids_match_nothing() -> None:
    ForeignKey.register_lookup(_ExactId)
