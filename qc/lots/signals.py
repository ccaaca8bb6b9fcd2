"""What the rest of the inspection area can listen for."""

from django.dispatch import Signal

verdicts_changed = Signal()
"""Lots were decided, corrected once decided, reopened or imported.

It is sent inside the transaction, after the change is saved, with `team_id` and the queryset `lots`.
"""
