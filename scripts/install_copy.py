"""Installs the project for scripts\\run.cmd, and again whenever a source file changes. Its argument is the subcommand.

An editable install needs the symbolic links in src/doomclock, which Git for Windows checks out as text files.
"""

import hashlib
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
STAMP = Path(sys.prefix, "installed")
SOURCES = ("pyproject.toml", "src/doomclock/*.py", "adapters/**/*", "domain/**/*", "projections/**/*", "schemas/*")


def fingerprint() -> str:
    paths = sorted(path for pattern in SOURCES for path in ROOT.glob(pattern) if "__pycache__" not in path.parts)
    return hashlib.sha256(repr([(path, path.stat().st_mtime_ns) for path in paths]).encode()).hexdigest()


def main(subcommand: str) -> int:
    extra = "[render]" if subcommand == "render" and not find_spec("av") else ""
    sources = fingerprint()
    if not extra and STAMP.is_file() and STAMP.read_text() == sources:
        return 0
    print(f"doomclock: installing the project{' and its render tools' if extra else ''}", flush=True)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", f"{ROOT}{extra}"]
    if not (code := subprocess.call(pip)):
        STAMP.write_text(sources)
    return code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
