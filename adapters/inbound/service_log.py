"""The service's own log: a JSON object a line for a collector, or plain lines on a terminal.

It holds no token, and nothing that a GM typed.
"""

import json
import logging
import sys
from datetime import UTC, datetime
from functools import lru_cache

from doomclock.adapters.application.token_bucket import TokenBucket
from doomclock.projections.boards.replies import Reply

log = logging.getLogger("doomclock.commands")
_BUILT_IN = {*vars(logging.makeLogRecord({})), "message", "color_message"}


class _Lines(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        fields = {key: value for key, value in vars(record).items() if key not in _BUILT_IN}
        if record.exc_info:
            fields["error"] = repr(record.exc_info[1])
        at, level, event = datetime.fromtimestamp(record.created, UTC), record.levelname.lower(), record.getMessage()
        if self._as_json:
            return json.dumps(
                {"at": at.isoformat(timespec="milliseconds"), "level": level, "event": event, **fields}, default=str
            )
        return " ".join([f"{at.astimezone():%H:%M:%S} {level}: {event}", *(f"{k}={v}" for k, v in fields.items())])


class _Throttle(logging.Filter):
    """Passes over a warning or error that keeps coming, so that a flood of requests cannot fill the disk."""

    def __init__(self) -> None:
        super().__init__()
        self._rate_of = lru_cache(256)(lambda _place: TokenBucket(per_second=1, burst=100))

    def filter(self, record: logging.LogRecord) -> bool:
        return record.levelno < logging.WARNING or self._rate_of((record.pathname, record.lineno)).allows()


def configure(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Lines(as_json=not sys.stderr.isatty()))
    handler.addFilter(_Throttle())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("doomclock").setLevel(level.upper())


def answered(via: str, table: str, reply: Reply) -> None:
    error = None if reply["ok"] is True else reply["error"]
    if error and error["code"] == "unavailable":
        log.warning("a command's outcome is unknown", extra={"via": via, "table": table, "cause": error["message"]})
    elif log.isEnabledFor(logging.DEBUG):
        outcome = {"code": error["code"]} if error else {"seq": reply.get("seq")}
        log.debug(
            "command refused" if error else "command accepted", extra={"via": via, "table": table[:64], **outcome}
        )
