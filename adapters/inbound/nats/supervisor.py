"""Runs a program until its own standard input closes, which happens however the parent dies, `kill -9` included."""

import os
import subprocess
import sys
import threading


def supervise(arguments: list[str]) -> int:
    program = subprocess.Popen(arguments, stdin=subprocess.DEVNULL)

    def stop_with_the_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        program.terminate()

    threading.Thread(target=stop_with_the_parent, daemon=True).start()
    return program.wait()


if __name__ == "__main__":
    sys.exit(supervise(sys.argv[1:]))
