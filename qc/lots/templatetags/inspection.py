from typing import Any

from django import template

from qc.catalog.models import Part, Supplier
from qc.lots import standing, switching
from qc.lots.access import lots_of
from samplewise.accounts.models import User

register = template.Library()
register.filter(standing.change_in_words)
register.filter(standing.defects_in_words)
register.filter(standing.limits_in_words)
register.filter(standing.progress_of)
register.filter(standing.readings_in_words)
register.filter(switching.regimes_by_part)


@register.inclusion_tag("qc/lots/latest.html", takes_context=True)
def latest_lots(context: template.RequestContext, user: User, of: Part | Supplier) -> dict[str, Any]:
    name = "part" if isinstance(of, Part) else "supplier"
    lots = lots_of(user, of.team_id).filter(**{name: of})[:5]
    return {"request": context.request, "lots": lots, "filter": f"{name}={of.pk}"}
