import os

import pytest

from symcheck.cli.inputs import find, in_other_formats
from symcheck.cli.notes import is_note
from symcheck.decoding import Unreadable, decode


def test_folders_are_walked_in_order_and_paths_stay_as_typed(write):
    for name in ("b.md", "a/z.tex", "a/y.Rmd", "a/code.py", ".hidden/c.md", "node_modules/d.md"):
        write(f"notes/{name}", "")
    os.symlink("..", "notes/loop")
    os.mkfifo("notes/pipe.md")
    found = find(["./notes", "notes/b.md", "missing.md"], is_note)
    assert found == ["./notes/a/y.Rmd", "./notes/a/z.tex", "./notes/b.md", "missing.md"]


def test_documents_in_other_formats_are_known(write):
    for name in ("a.md", "a.docx", "b.typ", "sub/c.LyX", "picture.png"):
        write(name, "")
    assert in_other_formats(["."]) == ["./b.typ", "./sub/c.LyX"]
    assert in_other_formats(["a.md"]) == []


def test_gitignore_is_honoured_at_every_level(write):
    write(".gitignore", "\ufeffbuild/\r\n*.txt\r\n/top.md\r\n")
    write("sub/.gitignore", "!kept.txt\n[z-a]\n!\nlocal.md\n")
    for name in ("top.md", "local.md", "build/a.md", "sub/build/a.md"):
        write(name, "")
    for name in ("top.md", "local.md", "kept.txt", "lost.txt"):
        write(f"sub/{name}", "")
    assert find(["."], is_note) == ["./local.md", "./sub/kept.txt", "./sub/top.md"]
    assert find(["sub"], is_note) == ["sub/kept.txt", "sub/top.md"]


def test_what_is_named_is_checked_though_git_ignores_it(write):
    write(".gitignore", "build/\n*.txt\n")
    write("build/a.md", "")
    write("a.txt", "")
    assert find(["build", "a.txt"], is_note) == ["build/a.md", "a.txt"]


def test_a_gitignore_outside_the_repository_does_not_count(write):
    write("../.gitignore", "*.md\n")
    write("sub/a.md", "")
    assert find(["sub"], is_note) == ["sub/a.md"]


@pytest.mark.parametrize("data", [b"a\nb", b"\xef\xbb\xbfa\r\nb", b"a\rb"])
def test_marks_and_line_ends_change_nothing(data):
    assert decode(data, "utf-8") == "a\nb"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_must_be_named(encoding):
    data = "caf\u00e9".encode(encoding)
    with pytest.raises(Unreadable, match="--encoding"):
        decode(data, "utf-8")
    assert decode(data, encoding) == "caf\u00e9"
