"""Logging that cannot hold a document's text."""

import logging
import traceback

logger = logging.getLogger("likewise")


def log_failure(activity: str, error: BaseException) -> None:
    """Log an unexpected error's type and place, but not its message, which may quote the user's text."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("%s failed with %s\n%s", activity, type(error).__name__, frames)
