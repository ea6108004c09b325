"""The record that follows a restore from a backup. It tells a consumer to drop what it holds of the lost records."""

from datetime import datetime

from msgspec import Raw

from doomclock.domain.log import clock
from doomclock.domain.log.record import EDITIONS, FORMAT, RULES_VERSION, Entry, Record, encode
from doomclock.domain.shared.corrections import Restore, Rewound


def restored_record(last: Entry, id: str, at: str) -> Record:
    """A rewind to where the log already stands, so it changes no state and leaves nothing to undo.

    Its public version leaps to the time in milliseconds. That is past any version that was lost, even after an earlier
    restore from the same backup, so no consumer takes a new version for one that it has seen.
    """
    previous = last.record
    return Record(
        v=FORMAT,
        rules=RULES_VERSION,
        seq=previous.seq + 1,
        base=previous.tip,
        version=max(previous.version + 1, round(datetime.fromisoformat(at).timestamp() * 1000)),
        id=id,
        at=at,
        by=None,
        command=Raw(encode(Restore())),
        events=(Rewound(previous.seq),),
        prev=last.hash,
        redo=previous.redo,
        editions=EDITIONS or None,
        due_after=clock.due_after(previous),
    )
