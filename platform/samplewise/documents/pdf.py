"""PDFs, set by typst from the templates in `templates/print/`."""

import json
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder


def render_pdf(template: str, data: dict[str, Any]) -> bytes:
    """Set `templates/print/TEMPLATE`. The data reach it as JSON, so users' text is never read as typst markup."""
    import typst

    root = Path(settings.TEMPLATE_DIR, "print")
    inputs = {"data": json.dumps(data, cls=DjangoJSONEncoder)}
    return typst.compile(str(root / template), root=str(root), sys_inputs=inputs)
