"""Runs the command that the package carries."""

import os
import signal
import subprocess
import sys

from ._process import COMMAND


def main() -> None:
    command = [COMMAND, *sys.argv[1:]]
    if sys.platform == "win32":  # which has no exec, and sends Ctrl-C to both processes
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit(subprocess.call(command))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would pass that on
    os.execv(COMMAND, command)


if __name__ == "__main__":
    main()
