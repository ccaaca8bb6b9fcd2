"""Dates spelled so that day and month cannot be mistaken."""

DATE_FORMAT = "j M Y"
DATETIME_FORMAT = "j M Y, H:i"
