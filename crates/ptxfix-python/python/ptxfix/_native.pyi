from collections.abc import Sequence
from typing import AnyStr, final

__all__ = ["VERSION", "Options", "Report", "new_name", "repair", "repair_ir", "symbols"]

VERSION: str

@final
class Options:
    def __new__(
        cls,
        scheme: str,
        rename: Sequence[tuple[str | bytes, str | bytes]],
        enable: Sequence[str],
        disable: Sequence[str],
        min_version: str | None = None,
        max_version: str | None = None,
        target: str | None = None,
        strip_debug: bool = False,
        stub: Sequence[str | bytes] = ...,
    ) -> Options: ...

@final
class Report:
    @property
    def changed(self) -> bool: ...
    @property
    def warnings(self) -> list[tuple[str | None, str, int | None, int | None]]: ...
    def findings(
        self,
    ) -> list[
        tuple[str, str, int, int, str | None, str | None, str | None, str | None, int | None]
    ]: ...
    def renames(self) -> list[tuple[str, str]]: ...

def repair(text: AnyStr, options: Options) -> tuple[AnyStr, Report]: ...
def repair_ir(text: AnyStr, options: Options) -> tuple[AnyStr, Report]: ...
def new_name(name: AnyStr, options: Options) -> AnyStr: ...
def symbols(
    text: str | bytes, options: Options
) -> list[tuple[str, str | None, str, str, bool, bool]]: ...
