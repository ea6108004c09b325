"""Keeps a task cancellable while it calls a library that may drop the cancellation."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def cancellable() -> Iterator[None]:
    """Raises `CancelledError` at the end if the task was cancelled meanwhile.

    On Python 3.11, `asyncio.wait_for` drops a cancellation that comes together with its result.
    """
    task = asyncio.current_task()
    earlier = task.cancelling() if task else 0
    try:
        yield
    finally:
        if task and task.cancelling() > earlier:
            raise asyncio.CancelledError
