"""What the solver and its Celery workers share in Redis.

Redis hands a dead worker's task to another only after an hour, far past any request's deadline. So workers keep short
leases, and the solver sends a task again when its lease has lapsed. Every key expires by itself.
"""

import redis
from celery import Celery
from redis.backoff import NoBackoff
from redis.retry import Retry

from likewise_common.errors import InvalidError

TASK = "likewise.solve_subproblem"
QUEUE = "likewise-solver"
LEASE_MS = 2_000

ALIVE = "likewise:alive"  # there as long as any worker renews it
SENT = "likewise:sent"  # counts the tasks sent, and so numbers them
STARTED = "likewise:started"  # a sorted set whose one score is the highest number that a worker has started


def wanted(batch: str) -> str:
    """Expires at the batch's deadline, so workers need no common clock. Deleting it cancels the batch."""
    return f"likewise:wanted:{batch}"


def replies(batch: str) -> str:
    """A list of "number:" and a serialized SubproblemOutcome."""
    return f"likewise:replies:{batch}"


def lease(number: int) -> str:
    return f"likewise:lease:{number}"


def connect(url: str) -> tuple[Celery, redis.Redis]:
    if not url.startswith(("redis://", "rediss://")):
        raise InvalidError("LIKEWISE_BROKER_URL must name a Redis server, as in redis://127.0.0.1:6379/0.")
    timeouts = {"socket_timeout": 2, "socket_connect_timeout": 2}
    app = Celery("likewise", broker=url, set_as_current=False)
    app.conf.update(
        accept_content=["json"],
        task_serializer="json",
        task_default_queue=QUEUE,
        task_ignore_result=True,
        task_publish_retry=False,
        # Together these keep a busy worker from holding a task that an idle one could run.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options=timeouts,
    )
    # One more try mends a connection that went stale. A Redis that does not answer is not waited for twice.
    retry = Retry(NoBackoff(), 1, supported_errors=(redis.ConnectionError,))
    return app, redis.Redis.from_url(url, retry=retry, socket_timeout=1, socket_connect_timeout=1)
