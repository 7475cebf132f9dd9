"""What the solver and its Celery workers share in Redis.

Redis hands a dead worker's task to another only after an hour, far past any request's deadline. So workers keep short
leases, and the solver sends a task again when its lease has lapsed. Every key expires by itself.
"""

import redis
from celery import Celery
from redis.backoff import NoBackoff
from redis.retry import Retry

from likewise_common.errors import InvalidError

QUEUE = "likewise-solver"  # of subproblems, for which someone is waiting
JOB_QUEUE = "likewise-solver-jobs"  # of batches. Workers serve the queues in the order of their names.
TASKS = {QUEUE: "likewise.solve_subproblem", JOB_QUEUE: "likewise.solve_batch"}
LEASE_MS = 2_000

ALIVE = "likewise:alive"  # a sorted set of the workers, by when each was last seen; there as long as any is
SENT = "likewise:sent"  # counts the tasks sent, and so numbers them
STARTED = "likewise:started"  # a sorted set with, for each queue, the highest number that a worker has started


def wanted(task: str) -> str:
    """Expires at the task's deadline, so workers need no common clock. Deleting it cancels the task."""
    return f"likewise:wanted:{task}"


def replies(task: str) -> str:
    """A list that comes to hold a serialized SubproblemOutcome or BatchResponse."""
    return f"likewise:replies:{task}"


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
        task_queues={name: {"exchange": name, "routing_key": name} for name in TASKS},
        task_ignore_result=True,
        task_publish_retry=False,
        # Together these keep a busy worker from holding a task that an idle one could run.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options=timeouts | {"queue_order_strategy": "sorted"},
    )
    # One more try mends a connection that went stale. A Redis that does not answer is not waited for twice.
    retry = Retry(NoBackoff(), 1, supported_errors=(redis.ConnectionError,))
    return app, redis.Redis.from_url(url, retry=retry, socket_timeout=1, socket_connect_timeout=1)
