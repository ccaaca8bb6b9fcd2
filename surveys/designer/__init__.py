"""Designing a questionnaire in the browser, and the documents that are made from one."""
