"""Where a render goes. It is made beside that place, and moved there only once it is whole."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from doomclock.adapters.outbound.render import timelines
from doomclock.adapters.outbound.render.spec import MOVIE_COMMENT, Spec
from doomclock.domain.kernel.refusal import Refused

_RENDERED = re.compile(rf"{'|'.join(timelines.NAMES)}|{timelines.MEDIA}(/\d+-(still\.png|clip\.mov))?|(.*/)?\.DS_Store")


@contextmanager
def drafted(spec: Spec) -> Iterator[Path]:
    """A path to make the render at, in a folder that may hold scratch files too. An earlier render is replaced."""
    output = spec.output.resolve()
    try:
        _spare_other_files(output, spec)
        with tempfile.TemporaryDirectory(prefix="doomclock-unfinished-", dir=output.parent) as scratch:
            draft = Path(scratch) / "draft"
            yield draft
            _spare_other_files(output, spec)
            if output.is_dir():
                output.rename(Path(scratch) / "replaced")
            draft.replace(output)
    except OSError as error:
        raise Refused("unavailable", f"{spec.output} cannot be written: {error.strerror or error}.") from None


def require_room(draft: Path, needed: int) -> None:
    if (free := shutil.disk_usage(draft.parent).free) < needed:
        sizes = f"about {needed / 1e6:,.0f} MB, and the disk has {free / 1e6:,.0f} MB free"
        raise Refused(
            "unavailable", f"The render needs {sizes}. Make room, choose another disk, or give a smaller --size."
        )


def _spare_other_files(output: Path, spec: Spec) -> None:
    if output.is_dir():
        if not all(_RENDERED.fullmatch(each.relative_to(output).as_posix()) for each in output.rglob("*")):
            raise Refused("bad_command", f"{spec.output} holds files that are no render's. Name a new folder.")
    elif output.exists() and not (output.is_file() and (spec.format == "png" or _is_a_rendered_movie(output))):
        raise Refused("bad_command", f"{spec.output} is already there, and is no render. Choose another name.")


def _is_a_rendered_movie(path: Path) -> bool:
    """Any other may be the recording itself. A movie's metadata are at its end."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 256))
        return path.suffix.lower() == ".mov" and MOVIE_COMMENT.encode() in file.read()
