import subprocess
import sys

MODULE = """\
from symcheck import Derivation
d = Derivation()
a = d.scalar("a")
d.equal(a + a, 2 * a)
d.equal(a + a, a**2)
with d.mistake("Wrong."):
    d.equal(a, a + 1)
with d.mistake("Not wrong."):
    d.equal(a, a)
open("runs", "a").write("once")
1 / 0
"""


def pytest_in(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-v", "-p", "no:hypothesispytest", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_each_step_is_a_test(tmp_path):
    (tmp_path / "derivations").mkdir()
    (tmp_path / "derivations" / "sums.py").write_text(MODULE)
    run = pytest_in(tmp_path, "derivations/sums.py")
    assert run.returncode == 1
    for outcome in ("4 PASSED", "5 FAILED", "7 PASSED", "9 FAILED"):
        assert f"derivations/sums.py::line_{outcome}" in run.stdout
    assert "derivations/sums.py:5:16: error[false-step]" in run.stdout
    assert "at a = " in run.stdout
    assert "recorded as a mistake, but it is proved" in run.stdout
    assert "derivations/sums.py:11:1: error: ZeroDivisionError" in run.stdout
    assert (tmp_path / "runs").read_text() == "once"


def test_only_the_files_that_the_setting_names_are_run(tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\nsymcheck_modules = proof_*.py\n")
    (tmp_path / "proof_one.py").write_text(MODULE.partition("d.equal(a + a, a**2)")[0])
    (tmp_path / "script.py").write_text("1 / 0\n")
    run = pytest_in(tmp_path)
    assert (run.returncode, "1 passed" in run.stdout) == (0, True)
