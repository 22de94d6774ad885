"""Repairs PTX that ptxas rejects, and LLVM IR that llc does.

>>> import ptxfix
>>> result = ptxfix.repair(".version 7.0 .entry kern.el() { ret; }")
>>> result.text
'.version 7.0 .entry kern_$_el() { ret; }'
>>> result.lookup("kern.el")
'kern_$_el'

Each call raises ValueError or TypeError for a wrong option, and prints nothing.
"""

from collections.abc import Iterable, Mapping
from typing import AnyStr, TypeVar

from . import _native
from ._results import Concern, Finding, Refused, Result, Symbol

__all__ = [
    "Concern",
    "Finding",
    "Refused",
    "Result",
    "Symbol",
    "new_name",
    "repair",
    "repair_ir",
    "symbols",
]
__version__ = _native.VERSION

_Item = TypeVar("_Item")
_Renames = Mapping[str, str] | Mapping[bytes, bytes] | None


def repair(
    ptx: AnyStr,
    *,
    scheme: str = "escape",
    rename: _Renames = None,
    enable: Iterable[str] = (),
    disable: Iterable[str] = (),
    min_version: str | None = None,
    max_version: str | None = None,
    target: str | None = None,
    strip_debug: bool = False,
    stub: Iterable[str | bytes] = (),
) -> Result[AnyStr]:
    """Repair one PTX module, as the program `ptxfix` does with the options of the same names.

    Args:
        ptx: The module. A trailing NUL stays.
        scheme: How new names are spelled: "escape", "llvm", "openmp", "julia" or "itanium".
        rename: Names of your choice for module symbols, faulty or not, as {old: new}.
        enable: Rules to switch on, such as "trailing-nul".
        disable: Rules to switch off, even if `enable` names them.
        min_version: Raise a lower `.version` to this one, such as "7.0".
        max_version: Lower a higher `.version` to this one.
        target: Set the architecture in `.target`, such as "sm_80".
        strip_debug: Remove all debug data.
        stub: Undefined functions that get a weak body that traps.

    Raises:
        Refused: If `ptx` is no module, or if its repair would take a guess.
    """
    options = _native.Options(
        scheme,
        _pairs(rename),
        _list("enable", enable),
        _list("disable", disable),
        min_version,
        max_version,
        target,
        strip_debug,
        _list("stub", stub),
    )
    return Result(*_native.repair(ptx, options))


def repair_ir(
    ir: AnyStr,
    *,
    scheme: str = "escape",
    rename: _Renames = None,
    enable: Iterable[str] = (),
    disable: Iterable[str] = (),
) -> Result[AnyStr]:
    """Rename the globals of textual LLVM IR that llc or ptxas would reject, as `ptxfix ir` does.

    The options are those of `repair`, which the PTX should still go through afterwards.

    Raises:
        Refused: If `ir` is no textual IR, if a linkable symbol's new name is taken, or if assembly
            text in the module mentions a symbol that is renamed.
    """
    return Result(*_native.repair_ir(ir, _options(scheme, rename, enable, disable)))


def new_name(
    name: AnyStr,
    *,
    scheme: str = "escape",
    rename: _Renames = None,
    enable: Iterable[str] = (),
    disable: Iterable[str] = (),
) -> AnyStr:
    """Return the name that a kernel, or any other linkable symbol, has after `repair`.

    A private symbol can be numbered, so ask `Result.lookup` for that.
    """
    return _native.new_name(name, _options(scheme, rename, enable, disable))


def symbols(
    ptx: str | bytes,
    *,
    scheme: str = "escape",
    rename: _Renames = None,
    enable: Iterable[str] = (),
    disable: Iterable[str] = (),
) -> list[Symbol]:
    """List the symbols of a PTX module, faulty or not, in order of declaration.

    Raises:
        Refused: If `ptx` cannot be read as a module.
    """
    options = _options(scheme, rename, enable, disable)
    return [Symbol(*fields) for fields in _native.symbols(ptx, options)]


def _options(
    scheme: str, rename: _Renames, enable: Iterable[str], disable: Iterable[str]
) -> _native.Options:
    rules = _list("enable", enable), _list("disable", disable)
    return _native.Options(scheme, _pairs(rename), *rules)


def _pairs(rename: _Renames) -> list[tuple[str | bytes, str | bytes]]:
    if rename is None:
        return []
    if not isinstance(rename, Mapping):
        raise TypeError(f"rename takes a mapping of old to new names, not {type(rename).__name__}")
    return list(rename.items())


def _list(option: str, names: Iterable[_Item]) -> list[_Item]:
    if isinstance(names, (str, bytes)):
        raise TypeError(f"{option} takes a collection of names, such as [{names!r}]")
    return list(names)
