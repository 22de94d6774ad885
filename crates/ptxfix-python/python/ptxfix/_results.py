"""What the calls return and raise. Lines and columns count from 1, and columns count bytes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import AnyStr, Generic, TypeVar

from ._native import Report

_Name = TypeVar("_Name", str, bytes)


class Refused(ValueError):
    """The input is no module, or its repair would take a guess.

    The message is the command line's. `line` and `column` are None if the input is no module.
    """

    __module__ = "ptxfix"

    def __init__(
        self,
        message: str,
        line: int | None = None,
        column: int | None = None,
        notes: Iterable[str] = (),
    ) -> None:
        super().__init__(message)
        self.line = line
        self.column = column
        self.__notes__ = list(notes)


@dataclass(frozen=True, slots=True)
class Finding:
    """One change, at its first place in the input. Only a rename has the last five fields."""

    rule: str
    message: str
    line: int
    column: int
    old: str | None
    new: str | None
    kind: str | None
    linkage: str | None
    uses: int | None

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.message}"


@dataclass(frozen=True, slots=True)
class Concern:
    """A warning: something that a person should know about a repair."""

    rule: str | None
    message: str
    line: int | None
    column: int | None

    def __str__(self) -> str:
        place = f"line {self.line}, column {self.column}: " if self.line else ""
        return place + self.message


@dataclass(frozen=True, slots=True)
class Symbol:
    """A kernel, function or variable that the whole module sees.

    `new` is its name after a repair, if that is another. It is `needed` if the module uses it and
    another module has to define it.
    """

    name: str
    new: str | None
    kind: str
    linkage: str
    defined: bool
    needed: bool


class Result(Generic[AnyStr]):
    """A repaired module: its `text`, in the type of the input, and whether that has `changed`."""

    __module__ = "ptxfix"

    def __init__(self, text: AnyStr, report: Report) -> None:
        self.text: AnyStr = text
        self.changed = report.changed
        self._report = report

    @cached_property
    def findings(self) -> list[Finding]:
        """What was changed, in the order of the input."""
        return [Finding(*fields) for fields in self._report.findings()]

    @cached_property
    def warnings(self) -> list[Concern]:
        """What a person should know of."""
        return [Concern(*fields) for fields in self._report.warnings]

    @cached_property
    def renames(self) -> dict[str, str]:
        """The old and the new name of each module symbol that was renamed."""
        return dict(self._report.renames())

    def lookup(self, name: _Name) -> _Name:
        """Return the name to give the driver for the symbol that was `name`, renamed or not."""
        if isinstance(name, bytes):
            new = self.renames.get(name.decode(errors="surrogateescape"))
            return name if new is None else new.encode()
        if isinstance(name, str):
            return self.renames.get(name, name)
        raise TypeError(f"expected str or bytes, not {type(name).__name__}")

    def __repr__(self) -> str:
        return (
            f"<ptxfix.Result changed={self.changed} findings={len(self.findings)}"
            f" warnings={len(self.warnings)} renames={len(self.renames)}>"
        )

    def __getstate__(self) -> dict[str, object]:
        # The native report cannot be pickled, so all that comes from it goes in its place.
        names = ("text", "changed", "findings", "warnings", "renames")
        return {name: getattr(self, name) for name in names}
