"""What the language server keeps of the answers that it has found."""

from types import SimpleNamespace

from symcheck.cli.cache import SPARE_ANSWERS, Cache
from symcheck.cli.jobs import NoteJob
from symcheck.cli.server.answering import Answers
from symcheck.core.verdict import Kind, Verdict
from symcheck.notes import NoteOptions
from symcheck.notes.solve.answers import Answer

JOB = NoteJob("note.md", "", NoteOptions())
ANSWER = Answer(Verdict(Kind.PROVED, "true"))


def ask(answers, *digests):
    """Answers them all, and tells which were new."""
    answers.ask(SimpleNamespace(digest=str(digest)) for digest in digests)
    new = list(answers.missing)
    for digest in new:
        answers.add(digest, ANSWER)
    return new


def test_only_the_latest_spare_answers_are_kept():
    answers = Answers(JOB, None)
    for edit in range(3 * SPARE_ANSWERS):
        ask(answers, "steady", edit)
    assert len(answers.known) == SPARE_ANSWERS + 2
    assert ask(answers, "steady", 2 * SPARE_ANSWERS, 0) == ["0"]


def test_a_note_that_is_opened_again_asks_only_what_failed():
    answers = Answers(JOB, Cache())
    answers.failures["7"] = 1
    ask(answers, *range(20))
    assert ask(Answers(JOB, Cache()), *range(20)) == ["7"]
