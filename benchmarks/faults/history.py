"""What the clients were told, held against what the log says."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Command:
    """`answers` are its acceptances and refusals. `unanswered` counts requests that got not even `unavailable`."""

    table: str
    id: str
    line: str
    answers: list[dict[str, Any]] = field(default_factory=list)
    unanswered: int = 0

    @property
    def seqs(self) -> set[int]:
        return {answer["seq"] for answer in self.answers if answer["ok"]}

    @property
    def refused(self) -> bool:
        return bool(self.answers) and not self.answers[0]["ok"]


def check(commands: list[Command], logs: dict[str, list[bytes]]) -> Iterator[str]:
    """Each way in which the logs, as raw messages from record 0 on, break a promise."""
    stored: dict[tuple[str, str], int] = {}
    for table, lines in logs.items():
        records = [record for record in map(json.loads, lines) if record["seq"]]
        if [record["seq"] for record in records] != list(range(1, len(records) + 1)):
            yield f"{table}: the records are not numbered 1, 2, 3…"
        records = [record for record in records if not record.get("clock")]
        for id, times in Counter(record["id"] for record in records).items():
            if times > 1:
                yield f"{table}: {id} was played {times} times"
        stored |= {(table, record["id"]): record["seq"] for record in records}

    for command in commands:
        seq = stored.pop((command.table, command.id), None)
        if command.seqs and command.seqs != {seq}:
            yield f"{command.table}: {command.id} was acknowledged as {sorted(command.seqs)}, and the log has {seq}"
        elif command.seqs and not all(answer["ok"] for answer in command.answers):
            yield f"{command.table}: {command.id} was both accepted and refused"
        elif command.refused and seq:
            yield f"{command.table}: {command.id} was refused, and is record {seq}"
    for table, id in stored:
        yield f"{table}: nobody sent {id}"


def check_timers(lines: list[bytes]) -> Iterator[str]:
    """Each way in which a table that has had one timer at a time fails to show each ending once, and not early."""
    due = None
    for record in map(json.loads, lines):
        for event in record["events"]:
            if event["type"] == "timer_started":
                if due:
                    yield f"the timer before record {record['seq']} never ended"
                due = event["until"]
            elif event["type"] == "timer_expired":
                if not due:
                    yield f"record {record['seq']} ends a timer again"
                elif record["at"] < due:
                    yield f"record {record['seq']} ends a timer early"
                due = None
    if due:
        yield "the last timer never ended"
