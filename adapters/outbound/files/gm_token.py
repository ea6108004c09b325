"""The GM's own token, which opens every table."""

import os
import re
import secrets
import tempfile
from pathlib import Path

from doomclock.adapters.outbound.files.location import home
from doomclock.domain.kernel.refusal import Refused


def gm_token(*, throwaway: bool = False) -> str:
    """`DOOMCLOCK_TOKEN`, or else one that is made once and kept where only its owner can read it.

    A demo or a replay may well be shown on stream, so it asks for a `throwaway` in place of the kept one.
    """
    source, token = "DOOMCLOCK_TOKEN", os.environ.get("DOOMCLOCK_TOKEN", "").strip()
    if not token and throwaway:
        return _new_token()
    if not token:
        source, token = str(home() / "token"), _kept(home() / "token")
    if re.match(r"\$2[abxy]\$", token):
        raise Refused("bad_command", f"The GM token in {source} would look like a bcrypt hash to NATS: choose another.")
    if not re.fullmatch(r"[!-~]{1,200}", token):
        raise Refused("bad_command", f"The GM token in {source} must be 1 to 200 ASCII characters, with no space.")
    return token


def _kept(path: Path) -> str:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=path.parent)  # Readable by the owner alone.
        with os.fdopen(descriptor, "w") as file:
            file.write(_new_token() + "\n")
        try:
            os.link(draft, path)  # Whole or not at all, and the first of two racing workers wins.
        except OSError:
            if not path.exists():
                Path(draft).replace(path)
        Path(draft).unlink(missing_ok=True)
    return path.read_text("utf-8-sig", errors="replace").strip()


def _new_token() -> str:
    return secrets.token_hex(16)
