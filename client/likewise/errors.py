"""The one table of errors, with each one's gRPC and HTTP status.

A message names the cause and, where there is one, the remedy. Callers see it as it is.
"""

import grpc


class LikewiseError(Exception):
    grpc_status = grpc.StatusCode.INTERNAL
    http_status = 500
    retry_after_s: int | None = None  # set only if waiting may help

    def __init__(self, message: object = "", *, retry_after_s: int | None = None) -> None:
        super().__init__(message)
        if retry_after_s is not None:
            self.retry_after_s = retry_after_s


class InvalidError(LikewiseError):
    grpc_status = grpc.StatusCode.INVALID_ARGUMENT
    http_status = 422


class UnauthenticatedError(LikewiseError):
    grpc_status = grpc.StatusCode.UNAUTHENTICATED
    http_status = 401


class NotFoundError(LikewiseError):
    grpc_status = grpc.StatusCode.NOT_FOUND
    http_status = 404


class ConflictError(LikewiseError):
    """The request is sound, but what is stored does not allow it."""

    grpc_status = grpc.StatusCode.FAILED_PRECONDITION
    http_status = 409


class TooLargeError(LikewiseError):
    grpc_status = grpc.StatusCode.OUT_OF_RANGE
    http_status = 413


class StorageFullError(LikewiseError):
    grpc_status = grpc.StatusCode.PERMISSION_DENIED
    http_status = 403


class TooManyRequestsError(LikewiseError):
    """The tenant is over one of its limits for now."""

    grpc_status = grpc.StatusCode.RESOURCE_EXHAUSTED
    http_status = 429
    retry_after_s = 1


class UnavailableError(LikewiseError):
    grpc_status = grpc.StatusCode.UNAVAILABLE
    http_status = 503
    retry_after_s = 2


class LikewiseWarning(UserWarning):
    """What `summarize`, `teach` or `table` skipped, could not read, or took to mean something else."""


_ERRORS: tuple[type[LikewiseError], ...] = (LikewiseError, *LikewiseError.__subclasses__())
BY_GRPC_STATUS = {error.grpc_status: error for error in _ERRORS}
BY_HTTP_STATUS = {error.http_status: error for error in _ERRORS}
