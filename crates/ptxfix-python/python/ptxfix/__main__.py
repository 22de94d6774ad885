"""`python -m ptxfix` runs the program that was installed with this module."""

import os
import subprocess
import sys
from importlib.metadata import files
from pathlib import Path


def _program() -> Path:
    name = "ptxfix.exe" if sys.platform == "win32" else "ptxfix"
    # `pip install --target` moves the programs here after it has recorded where they are.
    moved = Path(__file__).parent.parent / "bin" / name
    recorded = [Path(file.locate()) for file in files("ptxfix") or [] if file.name == name]
    for path in [moved, *recorded]:
        if path.is_file():
            return path
    print("ptxfix: error: the program is missing; install the package again", file=sys.stderr)
    sys.exit(2)


if __name__ == "__main__":
    command = [str(_program()), *sys.argv[1:]]
    if sys.platform == "win32":
        # There, `execv` returns to the shell without waiting.
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
