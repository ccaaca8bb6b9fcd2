"""All that a team has on record about inspection, as a workbook or as CSV files."""
