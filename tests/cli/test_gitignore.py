import random
import shutil
import subprocess

import pytest

from symcheck.cli.inputs import find

NAMES = ["a.md", "b.txt", "d/a.md", "d/b.txt", "d/e/a.md", "d/e/d/c.md", "e/c.md", "e/x.md/b.txt"]
LINES = """* !*/ !*.md *.md !d/ d/ !d d /d !/d /* d/* !d/* d/** !d/** **/e !**/e/ d/e !d/e/ !a.md
/a.md ** */ */* !*/* d/**/a.md !d/**/*.md [ab].* ![!a].* ?.txt **/ !**/ e/**/ #d / !""".split()


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_the_files_found_are_those_that_git_does_not_ignore(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in NAMES:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    subprocess.run(["git", "init", "-q"], check=True)
    listing = ["git", "-c", "core.excludesFile=", "ls-files", "--others", "--exclude-standard"]
    choose = random.Random(1)
    cases = [(["*", "!*/", "!*.md"], [], [])]
    cases += [[choose.choices(LINES, k=choose.randrange(n)) for n in (6, 3, 2)] for _ in range(150)]
    for case in cases:
        for name, lines in zip(
            (".gitignore", "d/.gitignore", ".git/info/exclude"), case, strict=True
        ):
            (tmp_path / name).write_text("\n".join(lines))
        listed = subprocess.check_output(listing, text=True).split()
        assert {path[2:] for path in find(["."], bool)} == set(listed) & set(NAMES), case
