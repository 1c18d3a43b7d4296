"""Makes each step of a derivation module a test. Every pytest run loads this, so keep it light."""

import os
from collections.abc import Generator, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from symcheck.core.results import FileResult, Step
from symcheck.core.verdict import Kind
from symcheck.report.summary import is_caught


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini(
        "symcheck_modules",
        "glob patterns of the derivation modules whose steps are tests",
        type="args",
        default=["derivations/*.py"],
    )


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    others = yield
    patterns = parent.config.getini("symcheck_modules")
    if file_path.name in ("__init__.py", "conftest.py") or not any(map(file_path.match, patterns)):
        return others
    # Python's collector takes any file named on the command line, and would run it a second time.
    is_test_file = any(map(file_path.match, parent.config.getini("python_files")))
    return others if is_test_file else [DerivationModule.from_parent(parent, path=file_path)]


class DerivationModule(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from symcheck.derivation import run_module

        result = run_module(str(self.path))
        result = replace(result, path=os.path.relpath(self.path))
        for step in result.steps:
            if step.verdict.kind is not Kind.GIVEN or step.mistake is not None:
                name = (step.label or f"line {step.span.line}").replace(",", "").replace(" ", "_")
                alone = replace(result, items=(step,), troubles=())
                yield Check.from_parent(self, name=name, result=alone, line=step.span.line)
        for trouble in result.troubles:
            if trouble.fatal:
                line = trouble.span.line if trouble.span else 1
                alone = replace(result, items=(), troubles=(trouble,))
                yield Check.from_parent(self, name="runs", result=alone, line=line)


class Check(pytest.Item):
    """One step, or the error that stopped the module."""

    def __init__(self, *, result: FileResult, line: int, **details: Any) -> None:
        super().__init__(**details)
        self._result, self._line = result, line

    def runtest(self) -> None:
        if self._result.troubles or not all(map(_passes, self._result.steps)):
            pytest.fail(_shown(self._result), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._line - 1, f"{self.path.name}, line {self._line}"


def _passes(step: Step) -> bool:
    return step.verdict.holds if step.mistake is None else is_caught(step)


def _shown(result: FileResult) -> str:
    from click import unstyle

    from symcheck.report.terminal import Detail, render

    return unstyle(render(result, Detail.EVIDENCE)).rstrip()
