import json

import pytest

from symcheck.cli.batch import read_batch
from symcheck.cli.jobs import ClaimJob

TRUE = '{"id": "a", "given": ["x > 0"], "claim": "\\\\sqrt{x^2} = x"}'
FALSE = '{"id": 2, "claim": "(x + 1)^2 = x^2 + 1"}'
HOLDS = ("proved", "tested")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("{", "not JSON at column 2"),
        ("5", "must be one object"),
        ("[" * 100_000, "nested too deeply"),
        (r'{"claim": "\sum x = 1"}', "write each backslash twice"),
        (r'{"claim": "\theta = 1"}', r"write \\theta"),
        (r'{"claim": "1 = 1", "given": ["\beta > 0"]}', r"write \\beta"),
        ('{"claim": 5}', '"claim" must be a string'),
        ('{"id": 1}', '"claim" must be a string'),
        ('{"claim": "x = x", "given": [1]}', '"given" must be a list of strings'),
        ('{"claim": "x = x", "givens": ["x > 0"]}', 'did you mean "given"'),
        ('{"claim": "x = x", "claim": "x = y"}', '"claim" comes twice'),
        ('{"claim": "x = x", "id": NaN}', "not JSON"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_line_says_why(line, reason):
    (entry,) = read_batch(f"\n{line}\n", ())
    verdict = entry.task.steps[0].verdict
    assert verdict.kind == "unchecked"
    assert verdict.message.startswith("line 2: ")
    assert reason in verdict.message


def test_givens_may_be_one_string_or_shared_and_other_keys_are_the_users():
    (entry,) = read_batch('{"claim": "c\u2028", "given": "b", "topic": 1}', ("a",))
    assert entry.task == ClaimJob("c\u2028", ("a", "b"))


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n# one\n{TRUE},\n// two\n\ufeff{FALSE}\n```",
        json.dumps([json.loads(TRUE), json.loads(FALSE)], indent=2),
    ],
    ids=["pasted", "one list"],
)
def test_other_ways_to_save_a_batch(text):
    clean = read_batch(f"{TRUE}\n{FALSE}", ())
    assert [(e.id, e.task) for e in read_batch(text, ())] == [(e.id, e.task) for e in clean]


def test_answers_come_in_order_and_a_bad_line_costs_only_itself(symcheck, write):
    unreadable = json.dumps({"id": [3], "claim": "x = {"})
    write("b.jsonl", f"\ufeff{TRUE}\r\n\r\nnonsense\r\n{FALSE}\r\n  \r\n{unreadable}")
    done = symcheck("verify", "--batch", "b.jsonl", "--jobs", "2")
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [answer["id"] for answer in answers] == ["a", None, 2, [3]]
    assert answers[0]["verdict"] in HOLDS
    assert [answer["verdict"] for answer in answers[1:]] == ["unchecked", "refuted", "unchecked"]
    assert answers[2]["point"]["left"] != answers[2]["point"]["right"]
    assert done.exit_code == 1


def test_a_batch_on_standard_input_passes_if_every_claim_holds(symcheck):
    assert symcheck("verify", "--batch", "-", input=TRUE).exit_code == 0


def test_a_batch_as_text(symcheck):
    done = symcheck("verify", "--batch", "-", "--format", "text", input=f"{TRUE}\n{FALSE}")
    assert "2:1:11: error[false-step]" in done.stdout
    assert "2 claims, 2 steps" in done.stdout


def test_an_empty_batch_says_so(symcheck):
    done = symcheck("verify", "--batch", "-", input="\n")
    assert done.stdout == ""
    assert "Nothing was checked" in done.stderr


def test_a_missing_batch(symcheck):
    done = symcheck("verify", "--batch", "none.jsonl")
    assert done.exit_code == 2
    assert "none.jsonl: cannot be read" in done.stderr


def test_a_huge_claim_is_refused_before_it_is_read(symcheck, write):
    write("a.jsonl", json.dumps({"claim": "x + " * 1_500_000 + "x = 1"}))
    answer = json.loads(symcheck("verify", "--batch", "a.jsonl").stdout)
    assert "the claim and its givens are longer than" in answer["message"]
