"""The installed wheel: the module, and the programs beside it."""

import dataclasses
import json
import multiprocessing
import pickle
import random
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import pytest

import ptxfix

TESTDATA = Path(__file__).parents[3] / "testdata"
PROGRAM = Path(sys.executable).with_name("ptxfix")
HEADER = ".version 7.8\n.target sm_75\n.address_size 64\n"
KERNEL = HEADER + ".visible .entry kern.el() { ret; }\n"
AMBIGUOUS = HEADER + ".global .u32 64, 65;\n.global .u64 p = 64;\n.global .u64 q = 65;\n"
# Enough to be shared among threads.
LARGE = KERNEL + "".join(f".global .u32 a.{index};\n" for index in range(200_000))


def program(text: bytes, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run([PROGRAM, *arguments], input=text, capture_output=True, check=False)


@pytest.mark.parametrize("path", sorted(TESTDATA.glob("*/*.ptx")), ids=lambda path: path.name)
def test_each_case_ends_as_with_the_program(path: Path, capfd: pytest.CaptureFixture[str]) -> None:
    text = path.read_bytes()
    report = program(text, "--check", "--output-format", "json").stdout
    records = [json.loads(line) for line in report.splitlines()]

    def reported(level: str, kind: type) -> list[object]:
        names = [field.name for field in dataclasses.fields(kind)]
        found = [record for record in records if record["level"] == level]
        return [kind(*(record[name] for name in names)) for record in found]

    if errors := reported("error", ptxfix.Concern):
        with pytest.raises(ptxfix.Refused) as raised:
            ptxfix.repair(text)
        error = raised.value
        assert ptxfix.Concern(None, str(error), error.line, error.column) == errors[0]
    else:
        result = ptxfix.repair(text)
        assert result.text == program(text).stdout
        assert result.changed == (result.text != text)
        assert result.findings == reported("finding", ptxfix.Finding)
        assert result.warnings == reported("warning", ptxfix.Concern)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        ({"scheme": "julia"}, "--scheme julia"),
        ({"rename": {"kern.el": "k"}}, "--rename kern.el=k"),
        ({"enable": {"trailing-nul"}}, "--enable trailing-nul"),
        ({"disable": ["illegal-name"]}, "--disable illegal-name"),
        ({"min_version": "8.0"}, "--min-version 8.0"),
        ({"max_version": "7.0"}, "--max-version 7.0"),
        ({"target": "sm_80"}, "--target sm_80"),
        ({"strip_debug": True}, "--strip-debug"),
        ({"stub": ("f",)}, "--stub f"),
    ],
)
def test_each_option_is_the_programs(options: dict[str, Any], arguments: str) -> None:
    text = f'{KERNEL}.extern .func f();\n.file 1 "k.c"\n\0'.encode()
    repaired = ptxfix.repair(text, **options).text
    assert repaired == program(text, *arguments.split()).stdout != ptxfix.repair(text).text


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"scheme": "nope"}, ValueError),
        ({"enable": ["nope"]}, ValueError),
        ({"rename": {"a": "b.c"}}, ValueError),
        ({"min_version": "8.0", "max_version": "7.0"}, ValueError),
        ({"target": "80"}, ValueError),
        ({"stub": [""]}, ValueError),
        ({"max_version": 8.0}, TypeError),
        ({"enable": "trailing-nul"}, TypeError),
        ({"stub": b"f"}, TypeError),
        ({"rename": ["ab"]}, TypeError),
        ({"rename": {"a": 1}}, TypeError),
        ({"strip_debug": "no"}, TypeError),
    ],
)
def test_a_wrong_option_is_no_refusal(options: dict[str, Any], error: type[Exception]) -> None:
    with pytest.raises(error) as raised:
        ptxfix.repair(KERNEL, **options)
    assert not isinstance(raised.value, ptxfix.Refused)


def test_the_text_keeps_its_type_and_its_nul() -> None:
    repaired = KERNEL.replace("kern.el", "kern_$_el") + "\0"
    assert ptxfix.repair(KERNEL + "\0").text == repaired
    for kind in bytes, bytearray, memoryview:
        text: Any = kind(KERNEL.encode() + b"\0")
        assert ptxfix.repair(text).text == repaired.encode()
    assert ptxfix.repair(repaired).text is repaired
    for wrong in None, 5, [1], Path("k.ptx"):
        with pytest.raises(TypeError, match="str or bytes"):
            ptxfix.repair(wrong)  # type: ignore[type-var]


def test_a_long_text_keeps_its_characters() -> None:
    for shift in range(4):
        text = KERNEL + '.pragma "' + "x" * shift + "é€😀 " * 200_000 + '\udcff";'
        assert ptxfix.repair(text).text == text.replace("kern.el", "kern_$_el")


def test_lookup_knows_numbered_names_and_any_bytes() -> None:
    text = HEADER.encode() + b".global .u32 a.b, a_b, x\xff;"
    for result in (
        ptxfix.repair(text, scheme="julia"),
        ptxfix.repair(text.decode(errors="surrogateescape"), scheme="julia"),
    ):
        assert result.renames == {"a.b": "a_b1", "x\udcff": "x_"}
        assert (result.lookup("a.b"), result.lookup("a_b")) == ("a_b1", "a_b")
        assert result.lookup(b"x\xff") == b"x_"


def test_the_other_calls() -> None:
    broken, fixed = ((TESTDATA / "ir" / name).read_bytes() for name in ("broken.ll", "fixed.ll"))
    assert ptxfix.repair_ir(broken).text == fixed
    assert ptxfix.repair_ir(broken.decode(), scheme="julia").lookup("a-b") == "a_b"
    assert (ptxfix.new_name("a.b"), ptxfix.new_name(b"a.b", scheme="openmp")) == ("a_$_b", b"a$b")
    assert ptxfix.symbols(HEADER + ".extern .func f(); .entry k.1() { call f; }") == [
        ptxfix.Symbol("f", None, "function", "extern", defined=False, needed=True),
        ptxfix.Symbol("k.1", "k_$_1", "kernel", "private", defined=True, needed=False),
    ]
    for call in ptxfix.repair, ptxfix.repair_ir, ptxfix.symbols:
        with pytest.raises(ptxfix.Refused, match="it is empty") as raised:
            call("")
        assert raised.value.line is None


def test_results_and_refusals_can_be_read_and_pickled() -> None:
    result = pickle.loads(pickle.dumps(ptxfix.repair(KERNEL, rename={"typo": "k"})))
    assert repr(result) == "<ptxfix.Result changed=True findings=1 warnings=1 renames=1>"
    assert str(result.findings[0]).startswith("line 4, column 17: visible kernel `kern.el`")
    assert str(result.warnings[0]) == "no module symbol is named `typo`, so its rename did nothing"

    with pytest.raises(ValueError) as raised:
        ptxfix.repair(AMBIGUOUS)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (str(error), error.line, error.column) == (str(raised.value), 5, 18)
    assert error.__notes__[1].startswith("line 6, column 18: `65`")


def test_damaged_input_is_repaired_or_refused() -> None:
    rng = random.Random(1)
    samples = [(TESTDATA / name).read_bytes() for name in ("sample.ptx", "ir/broken.ll")]
    outcomes = set()
    for _ in range(2000):
        index = rng.randrange(2)
        text = bytearray(samples[index])
        for _ in range(4):
            start = rng.randrange(len(text))
            text[start : start + rng.randrange(9)] = rng.randbytes(rng.randrange(3))
        call = (ptxfix.repair, ptxfix.repair_ir)[index]
        try:
            result = call(text.decode(errors="surrogateescape"))
            assert result.text.encode(errors="surrogateescape") == call(bytes(text)).text
            outcomes.add("repaired")
        except ptxfix.Refused:
            outcomes.add("refused")
    assert outcomes == {"repaired", "refused"}


def test_other_threads_run_meanwhile() -> None:
    results: list[object] = []
    worker = threading.Thread(target=lambda: results.append(ptxfix.repair(LARGE)))
    interval = sys.getswitchinterval()
    # Now the worker keeps the GIL from its start to its end, unless the call releases it.
    sys.setswitchinterval(1000)
    try:
        worker.start()
        assert not results
    finally:
        sys.setswitchinterval(interval)
    worker.join()
    assert results


def count_renames(text: str) -> int:
    return len(ptxfix.repair(text).renames)


def test_a_forked_child_can_repair() -> None:
    assert len(LARGE) > 4 << 20
    expected = count_renames(LARGE)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_renames, [LARGE]).get(timeout=300) == expected


def test_the_programs_are_native_and_python_can_run_one() -> None:
    for path in PROGRAM, PROGRAM.with_name("ptxfix-ptxas"):
        assert path.read_bytes().startswith(b"\x7fELF")
    command = [sys.executable, "-m", "ptxfix", "--check"]
    ran = subprocess.run(command, input=KERNEL, capture_output=True, text=True, check=False)
    assert ran.returncode == 1 and "kern.el" in ran.stdout
    assert program(b"", "--version").stdout.decode().split() == ["ptxfix", ptxfix.__version__]


def test_the_folder_of_the_programs_has_the_version() -> None:
    """pip overlooks a wrong one, but other installers do not."""
    settings = (TESTDATA.parent / "pyproject.toml").read_text("utf-8")
    assert f'"ptxfix-{ptxfix.__version__}.data/scripts/"' in settings
