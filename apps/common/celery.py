"""Celery, for the production stack. Its tasks and its schedule are the jobs that the apps declare."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from celery import Celery, signals
from django.conf import settings

from apps.common import jobs


@cache
def celery_app() -> Celery:
    app = Celery("paizhuo", fixups=[])  # `jobs.run` looks after the database connections
    app.conf.update(
        broker_url=settings.REDIS_URL,
        # A worker that reconnects by itself may never take a task again. It ends instead, and is replaced.
        broker_connection_retry=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 10, "max_retries": 1},
        task_publish_retry=False,  # every job is periodic or has a fallback
        task_ignore_result=True,
        worker_enable_remote_control=False,
        worker_prefetch_multiplier=1,
        worker_redirect_stdouts=False,
        timezone=settings.TIME_ZONE,
    )
    for job in jobs.all_jobs():
        app.task(name=job.name, typing=False, shared=False)(_task_for(job.name))
        if job.every:
            options = {"queue": job.queue, "expires": job.expires}
            app.conf.beat_schedule[job.name] = {"task": job.name, "schedule": job.every, "options": options}
    return app


def _task_for(name: str) -> Callable[..., None]:
    def task(*args: Any, **kwargs: Any) -> None:
        with suppress(Exception):  # `run` has logged it
            jobs.run(name, args, kwargs)

    return task


@signals.setup_logging.connect
def _keep_our_logging(**_: Any) -> None:
    """Celery leaves logging alone once this signal has a receiver."""
