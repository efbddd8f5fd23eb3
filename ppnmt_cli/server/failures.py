"""Turning whatever went wrong with a request into its refusal, with no client text in the log."""

import traceback
from http import HTTPStatus
from pathlib import Path

from ppnmt_cli.errors import Notify, UserError
from ppnmt_cli.server.limits import Refusal


def refusal_for(error: Exception, notify: Notify) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, UserError):
        return Refusal(str(error))
    fault = describe_fault(error)
    notify(f"A request failed: {fault}. Please report it. The server goes on.")
    return Refusal(f"ppnmt failed on this text: {fault}.", HTTPStatus.INTERNAL_SERVER_ERROR)


def describe_fault(error: Exception) -> str:
    """Its kind and place alone, since an exception's own message may quote the text."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
