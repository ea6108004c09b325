"""Whether a person is typing."""

import sys
from typing import TextIO


def is_terminal(stream: TextIO) -> bool:
    """On Windows `isatty` is true of NUL as well, and only a real console has a mode."""
    if sys.platform == "win32" and stream.isatty():
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return stream.isatty()
