"""All the questions of one wave: toplines and banner tables, on pages, in the API and for reports."""
