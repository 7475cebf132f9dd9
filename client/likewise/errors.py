"""The one table of errors, with each one's gRPC and HTTP status.

A message names the cause and, where there is one, the remedy. Callers see it as it is, and it may be reworded.
A program goes by the `code`, which is stable, and by the `facts`.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import grpc


class _GrpcStatus:
    """gRPC is slow to import, and neither the client nor a reader's process needs it."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, *_: object) -> "grpc.StatusCode":
        import grpc

        return grpc.StatusCode[self._name]


def _short(fact: Any) -> Any:
    """A user's text must fit into gRPC's metadata."""
    return fact[:200] if isinstance(fact, str) else fact


class LikewiseError(Exception):
    grpc_status = _GrpcStatus("INTERNAL")
    http_status = 500
    code = "internal"
    retry_after_s: int | None = None  # set only if waiting may help

    def __init__(self, message: object = "", *, code: str = "", retry_after_s: int | None = None, **facts: Any) -> None:
        super().__init__(message)
        self.code, self.facts = code or self.code, {name: _short(own) for name, own in facts.items()}
        if retry_after_s is not None:
            self.retry_after_s = retry_after_s

    @property
    def fields(self) -> dict[str, Any]:
        """As in the body of a reply."""
        return {"status": self.http_status, "code": self.code, "detail": str(self), **self.facts}


class InvalidError(LikewiseError):
    grpc_status = _GrpcStatus("INVALID_ARGUMENT")
    http_status = 422
    code = "invalid"


class UnauthenticatedError(LikewiseError):
    grpc_status = _GrpcStatus("UNAUTHENTICATED")
    http_status = 401
    code = "unauthenticated"


class NotFoundError(LikewiseError):
    grpc_status = _GrpcStatus("NOT_FOUND")
    http_status = 404
    code = "not_found"


class ConflictError(LikewiseError):
    """The request is sound, but what is stored does not allow it."""

    grpc_status = _GrpcStatus("FAILED_PRECONDITION")
    http_status = 409
    code = "conflict"


class TooLargeError(LikewiseError):
    grpc_status = _GrpcStatus("OUT_OF_RANGE")
    http_status = 413
    code = "too_large"


class StorageFullError(LikewiseError):
    grpc_status = _GrpcStatus("PERMISSION_DENIED")
    http_status = 403
    code = "storage_full"


class TooManyRequestsError(LikewiseError):
    """The tenant is over one of its limits for now."""

    grpc_status = _GrpcStatus("RESOURCE_EXHAUSTED")
    http_status = 429
    code = "too_many_requests"
    retry_after_s = 1


class UnavailableError(LikewiseError):
    grpc_status = _GrpcStatus("UNAVAILABLE")
    http_status = 503
    code = "unavailable"
    retry_after_s = 2


class LikewiseWarning(UserWarning):
    """What `summarize`, `teach` or `table` skipped, could not read, or took to mean something else."""


_ERRORS: tuple[type[LikewiseError], ...] = (LikewiseError, *LikewiseError.__subclasses__())
BY_HTTP_STATUS = {error.http_status: error for error in _ERRORS}


def error_from(fields: Mapping[str, Any], retry_after_s: int | None = None) -> LikewiseError:
    """The opposite of `LikewiseError.fields`."""
    status = fields["status"]
    others = UnavailableError if status in (502, 504) else InvalidError if 400 <= status < 500 else LikewiseError
    error = BY_HTTP_STATUS.get(status, others)(fields["detail"], retry_after_s=retry_after_s)
    error.code = fields.get("code") or error.code
    error.facts = {name: own for name, own in fields.items() if name not in ("type", "title", *error.fields)}
    return error
