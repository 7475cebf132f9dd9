"""Where subproblems run: in local processes, or on Celery workers."""
