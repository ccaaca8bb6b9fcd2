"""A questionnaire to and from XLSForm workbooks, XForm XML and lookup files."""
