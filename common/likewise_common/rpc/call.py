"""What both ends of a call agree on."""

from contextvars import ContextVar

import grpc

from likewise_common.settings import Settings

# The call that this thread is serving. Calls made on its behalf inherit its deadline.
serving: ContextVar[grpc.ServicerContext | None] = ContextVar("serving", default=None)

MAX_MESSAGE_BYTES = 128 * 2**20
CHANNEL_OPTIONS = [
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    ("grpc.max_send_message_length", MAX_MESSAGE_BYTES),
]


def authorization(settings: Settings) -> str:
    return f"Bearer {settings.service_token.get_secret_value()}"


def is_cancelled() -> bool:
    """Whether the caller of the call being served has stopped waiting."""
    context = serving.get()
    return context is not None and not context.is_active()
