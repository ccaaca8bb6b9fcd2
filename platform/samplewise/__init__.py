"""What every app stands on: the site, accounts, the audit trail, jobs, uploads and the page kit."""

import gc

# At Python's default of 700, collecting takes a fifth of each process's start-up, and frees next to nothing.
gc.set_threshold(50_000)
