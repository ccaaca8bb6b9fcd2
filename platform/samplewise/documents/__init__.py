"""Files that users take away: PDFs, spreadsheets, and the jobs that make large ones."""
