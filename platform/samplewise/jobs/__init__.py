"""Work that runs on Celery workers. The job's row is the truth; a message only carries its id."""
