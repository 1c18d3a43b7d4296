"""The findings gained and lost between two commits, over a folder of pages.

python -m benchmarks.findings FOLDER OLD [NEW]

Without NEW, the working tree is compared. The results of a commit are kept, and used again
while the folder's files stay the same.
"""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent
KEPT = ROOT / "build" / "findings"
FINDINGS = ("refuted", "ill-formed", "doubtful")

Finding = tuple[str, int, int, str, str]  # path, cell, line, verdict, code


def git(*arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout


def checked(folder: Path, source: Path) -> bytes:
    command = [
        sys.executable,
        "-P",
        "-m",
        "symcheck",
        "check",
        "--no-cache",
        "--format",
        "json",
        ".",
    ]
    environment = {**os.environ, "PYTHONPATH": str(source)}
    output = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE).stdout
    return output or sys.exit(f"symcheck gave no results on {folder}")


def results_at(commit: str, folder: Path) -> bytes:
    digest = hashlib.sha256(git("rev-parse", "--verify", "--end-of-options", f"{commit}:symcheck"))
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        digest.update(os.fsencode(path.relative_to(folder)) + path.read_bytes())
    kept = KEPT / f"{digest.hexdigest()}.json"
    if not kept.exists():
        with tempfile.TemporaryDirectory() as source:
            archive = git("archive", "--end-of-options", commit, "symcheck")
            subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
            output = checked(folder, Path(source))
        KEPT.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(output)
    return kept.read_bytes()


def findings(results: bytes) -> dict[Finding, str]:
    return {
        (file["path"], step.get("cell", 0), step["line"], step["verdict"], step["code"]): step[
            "message"
        ]
        for file in json.loads(results)["files"]
        for step in file["steps"]
        if step["verdict"] in FINDINGS
    }


def changes(before: bytes, after: bytes) -> list[str]:
    old, new = findings(before), findings(after)
    lines = []
    for sign, these, those in (("-", old, new), ("+", new, old)):
        for found in sorted(these.keys() - those.keys()):
            path, cell, line, verdict, code = found
            place = f"{path}:cell {cell}:{line}" if cell else f"{path}:{line}"
            lines.append(f"{sign} {place}: {verdict}[{code}]: {these[found]}")
    counts = Counter(line[0] for line in lines)
    held = [
        summary["proved"] + summary["tested"]
        for summary in (json.loads(results)["summary"] for results in (before, after))
    ]
    return [
        *lines,
        f"{counts['+']} gained, {counts['-']} lost; {held[0]} steps held, now {held[1]}",
    ]


def main(folder: Path, old: str, new: str | None = None) -> None:
    before = results_at(old, folder)
    after = results_at(new, folder) if new else checked(folder, ROOT)
    print("\n".join(changes(before, after)))


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(Path(sys.argv[1]), *sys.argv[2:])
