"""Lots and past inspections from a spreadsheet: all of a file, or none of it."""
