"""On Windows, Python reads media types from a registry that any program may have spoiled."""

import subprocess
import sys

SPOILED = """
import mimetypes
mimetypes.init()
mimetypes.types_map.update(dict.fromkeys(mimetypes.types_map, "spoiled/type"))

from starlette.responses import FileResponse
from doomclock.adapters.inbound.http.pages import SCHEMAS
from doomclock.adapters.inbound.http.pages import STATIC

for path in [*STATIC.rglob("*.*"), SCHEMAS / "openapi.json"]:
    print(FileResponse(path).media_type)
"""


def test_no_file_that_is_served_takes_its_type_from_the_system():
    types = subprocess.run([sys.executable, "-c", SPOILED], capture_output=True, text=True, check=True).stdout.split()
    assert {"text/css", "text/html", "text/javascript"} <= set(types)
    assert "spoiled/type" not in types
