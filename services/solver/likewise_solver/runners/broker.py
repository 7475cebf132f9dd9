"""What the solver and its Celery workers share in Redis. Every key of a task expires by itself.

Celery carries the tasks and their results, but cannot tell in time that one was lost. Redis hands a dead worker's task
to another only after an hour. A heartbeat names no task, and stops while its worker is busy with one. So each worker
and each task has a lease, and the solver sends a task again when its lease has lapsed.
"""

import os
from typing import Any
from urllib.parse import urlencode, urlsplit

import redis
from celery import Celery
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry

from likewise_common.errors import InvalidError
from likewise_common.settings import REDIS_OPTIONS

QUEUE = "likewise-solver"  # of subproblems, for which someone is waiting
JOB_QUEUE = "likewise-solver-jobs"  # of batches. Workers serve the queues in the order of their names.
TASK = "likewise.solve"
LEASE_S = 2

ALIVE = "likewise:alive"  # the workers' leases
SENT = "likewise:sent"  # counts the tasks, each just before it is sent, and so numbers them
STARTED = "likewise:started"  # a sorted set with, for each queue, the highest number that a worker has started


def wanted(task: str) -> str:
    """Expires at the task's deadline, so workers need no common clock. Deleting it cancels the task."""
    return f"likewise:wanted:{task}"


def lease(task: str) -> str:
    """Held by the solver while the task is queued, and then by the worker that has it."""
    return f"likewise:lease:{task}"


def connect(url: str) -> tuple[Celery, Any]:
    """With a client for Redis, whose annotations cannot tell the blocking one from the async one."""
    if not url.startswith(("redis://", "rediss://")):
        raise InvalidError("LIKEWISE_BROKER_URL must name a Redis server, as in redis://127.0.0.1:6379/0.")
    # They are meant for some other program, but Celery would put them above what it is told here.
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]
    # Celery's queues take only TLS's options from a URL, and the others as `broker_transport_options`.
    options: dict[str, Any] = {"socket_timeout": 2, "socket_connect_timeout": 2, "db": 0}
    options |= parse_url(url)  # type: ignore[no-untyped-call]
    tls = urlencode({name: value for name, value in options.items() if name.startswith("ssl_")})
    scheme, server = urlsplit(url)[:2]
    plain = f"{scheme}://{server}/{options['db']}?{tls}".removesuffix("?")
    app = Celery("likewise", broker=plain, backend=plain, set_as_current=False)
    app.conf.update(
        accept_content=["json"],
        task_default_queue=QUEUE,
        task_queues={name: {"exchange": name, "routing_key": name} for name in (QUEUE, JOB_QUEUE)},
        task_publish_retry=False,
        # Together these keep a busy worker from holding a task that an idle one could run.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={name: options[name] for name in REDIS_OPTIONS if name in options}
        | {"queue_order_strategy": "sorted"},
        result_expires=60,
        result_backend_thread_safe=True,
        result_backend_transport_options={"retry_policy": {"max_retries": 1, "interval_start": 0}},
        redis_socket_timeout=options["socket_timeout"],
        redis_socket_connect_timeout=options["socket_connect_timeout"],
        redis_socket_keepalive=options.get("socket_keepalive"),
        redis_backend_health_check_interval=options.get("health_check_interval"),
    )
    # One more try mends a connection that went stale. A Redis that does not answer is not waited for twice.
    retry = Retry(NoBackoff(), 1, supported_errors=(redis.ConnectionError,))
    return app, redis.Redis.from_url(url, retry=retry, socket_timeout=1, socket_connect_timeout=1)
