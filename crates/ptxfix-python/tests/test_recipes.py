"""The examples in the manual and the docstrings hold. Each recipe runs in its own process."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import ptxfix

ROOT = Path(__file__).parents[3]
MANUAL = ROOT / "docs/python.md"


def recipe(word: str) -> str:
    blocks: list[str] = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    [found] = [block for block in blocks if word in block]
    return found


def run(script: Path, text: str) -> subprocess.CompletedProcess[str]:
    script.write_text(text, "utf-8")
    environment = {**os.environ, "TRITON_HOME": str(script.parent)}
    command = [sys.executable, str(script)]
    return subprocess.run(
        command, cwd=script.parent, env=environment, capture_output=True, text=True, check=False
    )


def has_symbol(cubin: Path, name: str) -> bool:
    return f"\0.text.{name}\0".encode() in cubin.read_bytes()


def test_the_examples_print_what_they_show() -> None:
    for results in doctest.testfile(str(MANUAL), False, encoding="utf-8"), doctest.testmod(ptxfix):
        assert results.attempted and not results.failed


LAMBDA = """
from llvmlite import ir

module = ir.Module()
module.triple = "nvptx64-nvidia-cuda"
kernel = ir.Function(module, ir.FunctionType(ir.VoidType(), []), (lambda: 0).__name__)
kernel.calling_convention = "ptx_kernel"
ir.IRBuilder(kernel.append_basic_block()).ret_void()
ptx, name = compile_kernel(str(module), "<lambda>")
open("k.ptx", "w").write(ptx)
print(name, end="")
"""


def test_llvmlite_compiles_a_lambda(tmp_path: Path) -> None:
    unrepaired = recipe("llvmlite").replace("renamed.text", "ir")
    assert "unsupported characters" in run(tmp_path / "k.py", unrepaired + LAMBDA).stderr

    ran = run(tmp_path / "k.py", recipe("llvmlite") + LAMBDA)
    assert ran.stdout == "$3clambda$3e", ran.stderr
    command = [os.environ["PTXAS"], "-arch=sm_80", "k.ptx", "-o", "k.cubin"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert has_symbol(tmp_path / "k.cubin", ran.stdout)


def test_nvjitlink_links_the_sample(tmp_path: Path) -> None:
    use = f"""
cubin, name = link({(ROOT / "testdata/sample.ptx").read_bytes()!r}, "geo.scale")
open("k.cubin", "wb").write(cubin)
print(name, end="")
"""
    ran = run(tmp_path / "k.py", recipe("nvjitlink") + use)
    assert ran.stdout == "geo_$_scale", ran.stderr
    assert has_symbol(tmp_path / "k.cubin", ran.stdout)


TRITON = """
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget

@triton.jit
def NAME(out):
    tl.store(out, 1)

source = triton.compiler.ASTSource(NAME, {"out": "*i32"})
kernel = triton.compile(source, target=GPUTarget("cuda", 80, 32))
open("k.cubin", "wb").write(kernel.asm["cubin"])
print(kernel.name, end="")
"""


def test_triton_finds_its_kernel(tmp_path: Path) -> None:
    for file, name in ("k.py", "function_name"), ("größe.py", "plain"):
        use = TRITON.replace("NAME", name)
        assert "PTXASError" in run(tmp_path / file, use).stderr
        ran = run(tmp_path / file, recipe("triton") + use)
        assert ran.stdout == ptxfix.new_name(name), ran.stderr
        assert has_symbol(tmp_path / "k.cubin", ran.stdout)
