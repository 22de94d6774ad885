"""Times `repair` on a small and a large module. `cargo xtask bench python` makes them."""

import re
import subprocess
import sys
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import AnyStr

import ptxfix

PROGRAM = Path(sys.executable).with_name("ptxfix")


def row(case: str, runs: int, repair: Callable[[], object], other: Callable[[], object]) -> None:
    """The two take turns, and each counts with its fastest run."""
    turns = [
        [min(timeit.repeat(call, number=1, repeat=3)) for call in (repair, other)]
        for _ in range(runs)
    ]
    own, others = (1000 * min(times) for times in zip(*turns, strict=True))
    print(f"| {case} | {own:.3g} | {others:.3g} | {others / own:.1f} |")


def against_regex(text: AnyStr, pattern: AnyStr, new: AnyStr) -> None:
    case = f"100 MB of `{type(text).__name__}`, against one `re.sub`"
    row(case, 3, lambda: ptxfix.repair(text), lambda: re.sub(pattern, new, text))


def main(small: str, large: str) -> None:
    print("| Case | `repair`, ms | The other, ms | Times as fast |\n|---|---|---|---|")
    row(
        "8 KB, against running the program",
        100,
        lambda: ptxfix.repair(small),
        lambda: subprocess.run([PROGRAM], input=small, capture_output=True, text=True, check=True),
    )
    against_regex(large, r"\.llvm\.", "_llvm_")
    against_regex(large.encode(), rb"\.llvm\.", b"_llvm_")


if __name__ == "__main__":
    main(*(Path(path).read_text(encoding="utf-8") for path in sys.argv[1:]))
