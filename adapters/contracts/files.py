"""Every generated file of a checkout, as it should be."""

import json
from pathlib import Path

from doomclock.adapters.contracts import asyncapi, json_schema, manual, openapi, tracker_schema


def generated(root: Path) -> dict[Path, str]:
    documents = {**json_schema.documents(), "asyncapi.json": asyncapi.document(), "openapi.json": openapi.document()}
    documents["tracker.json"] = tracker_schema.document()
    schemas = {
        root / "schemas" / name: json.dumps(each, indent=1, ensure_ascii=False) + "\n"
        for name, each in documents.items()
    }
    return schemas | {page: manual.filled(page.read_text("utf-8")) for page in sorted(root.glob("docs/**/*.md"))}
