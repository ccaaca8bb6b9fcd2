"""The Celery app: on Redis when REDIS_URL is set, and otherwise on files in the data folder."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor

from celery import Celery
from django.conf import settings
from kombu.exceptions import KombuError

from samplewise.jobs.kinds import KINDS
from samplewise.jobs.models import Job
from samplewise.jobs.timing import FIRST_RESEND
from samplewise.site.folder import subfolder

log = logging.getLogger(__name__)

TASK = "samplewise.run_job"

app = Celery("samplewise", fixups=[])
app.conf.update(
    accept_content=["json"],
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_proc_alive_timeout=60,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    # Without time-outs, a Redis that has gone silent would hold up the sweeper and the status page.
    app.conf["broker_url"] = settings.REDIS_URL
    app.conf.broker_transport_options = {
        "socket_timeout": 2,
        "socket_connect_timeout": 2,
        "socket_keepalive": True,
        "max_retries": 0,
    }
else:
    _messages = str(subfolder("queue/messages"))
    app.conf["broker_url"] = "filesystem://localhost"
    app.conf.broker_transport = "samplewise.jobs.transport:Transport"
    app.conf.broker_transport_options = {
        "data_folder_in": _messages,
        "data_folder_out": _messages,
        "control_folder": str(subfolder("queue/control")),
        "polling_interval": 0.03,
    }


_sender = ThreadPoolExecutor(1, "sender")


def send_soon(job: Job) -> None:
    """From another thread, so that no request waits for the broker."""
    stale_at = time.monotonic() + FIRST_RESEND.total_seconds()
    # By then the sweeper has taken over, so a silent broker builds up no backlog.
    _sender.submit(lambda: time.monotonic() < stale_at and send(job))


def send(job: Job) -> bool:
    """Tell the workers about a job. A message that cannot be sent is no loss: the sweeper sends another."""
    # Celery's own limit ends work that is too stuck to notice its deadline.
    time_limit = KINDS[job.kind].time_limit.total_seconds() + 30
    try:
        app.send_task(TASK, args=[job.pk], queue=job.queue, time_limit=int(time_limit))
    except (KombuError, OSError) as error:
        log.warning("Job %s will be sent again: %s", job.pk, error)
        return False
    return True


def is_reachable() -> bool:
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except (KombuError, OSError):
        return False
    return True
