"""The error that a request is answered with. No client text reaches the log."""

import traceback
from http import HTTPStatus
from pathlib import Path

from ppnmt_cli.errors import ModelError, Notify, UserError


class RequestError(Exception):
    """A request that gets an error. The message goes to its sender and never to the log, so it may quote the text."""

    def __init__(self, message: str, status: HTTPStatus = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(message)
        self.message, self.status = message, status


def too_large(message: str) -> RequestError:
    return RequestError(message, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)


def as_request_error(error: Exception, notify: Notify) -> RequestError:
    if isinstance(error, RequestError):
        return error
    if isinstance(error, ModelError):
        return RequestError(str(error), HTTPStatus.SERVICE_UNAVAILABLE)
    if isinstance(error, UserError):
        return RequestError(str(error))
    fault = describe_fault(error)
    notify(f"A request failed: {fault}. Please report it. The server goes on.")
    return RequestError(f"ppnmt failed on this text: {fault}.", HTTPStatus.INTERNAL_SERVER_ERROR)


def describe_fault(error: Exception) -> str:
    """Its kind and place alone, since an exception's own message may quote the text."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
