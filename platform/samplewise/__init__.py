"""What every app stands on: the site, accounts, the audit trail, jobs, uploads and the page kit."""
