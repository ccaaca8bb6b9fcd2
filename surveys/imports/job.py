from datetime import timedelta

from samplewise.jobs.claim import Claim
from samplewise.jobs.kinds import job_kind


@job_kind("survey.import", time_limit=timedelta(hours=2))
def import_job(claim: Claim) -> None:
    # Every command loads this module, and only an import should wait for the form engine to load.
    from surveys.imports.running import run_import

    run_import(claim)
