"""Reading all the givens: declarations first, then what is defined, then each fact."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from symcheck.core.nodes import Role
from symcheck.core.statements import Fact
from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.assumptions import facts_of
from symcheck.latex.clauses import Clause
from symcheck.latex.complexes import declare_complex
from symcheck.latex.heads import Head, heads_of, names_behind
from symcheck.latex.naming import letters_in, mention, name_of, varied_name
from symcheck.latex.printer import source
from symcheck.latex.reading import Choice, Doubt, Given, Standing
from symcheck.latex.rules import memberships
from symcheck.latex.rules.scripts import primes_transpose
from symcheck.latex.scope import Scope, attempt
from symcheck.latex.survey import arguments_of
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Tree

_USUALLY_DEPENDENT = ("u", "v", "y", "z")
_MAY_VARY = {"x": (*"fguvy",), "t": (*"fgpqruvwxyzAV", r"\theta")}


def read_givens(
    givens: Sequence[Given], groups: list[list[Clause]], free: set[str], scope: Scope
) -> list[list[Fact] | ReadError]:
    """A given that says what it is for does not range over the indices `free` in the claim."""
    clauses = [(at, clause) for at, group in enumerate(groups) for clause in group]
    found: list[list[Fact] | ReadError] = [[] for _ in givens]
    # Whole names first, since what `x_i` means depends on what `x` is.
    for at, clause in sorted(clauses, key=lambda item: _is_indexed(item[1].tree)):
        error = attempt(lambda tree: memberships.declare(tree, scope), clause.tree, clause.tree)
        found[at] = error or found[at]
    declare_complex(scope)
    _note_implicit_functions([clause.tree for _, clause in clauses], scope)
    heads = heads_of([clause for _, clause in clauses], scope)
    _supply_arguments([head for head in heads if head], scope)
    plain = [c.tree for _, c in clauses if not c.over and not _has_indices(c.tree)]
    plain = [tree for tree in plain if scope.arguments.keys().isdisjoint(letters_in(tree))]
    specific = {letter for tree in plain for letter in letters_in(tree) if _restricts(tree)}
    for (at, clause), head in zip(clauses, heads, strict=True):
        so_far = found[at]
        single = specific | free if clause.over else specific
        single = set(letters_in(clause.tree)) if givens[at].particular else single
        read = partial(facts_of, head=head, specific=single, scope=scope)
        facts = attempt(read, clause, clause.tree)
        if not isinstance(so_far, ReadError):
            labelled = facts if isinstance(facts, ReadError) else _labelled(facts, givens[at])
            found[at] = labelled if isinstance(labelled, ReadError) else so_far + labelled
    return found


def _labelled(facts: list[Fact], given: Given) -> list[Fact]:
    return [replace(fact, label=fact.label or given.label) for fact in facts]


def _is_indexed(tree: Tree) -> bool:
    return (
        any(isinstance(x, t.Script) for x in t.items(t.children(tree)[0]))
        if t.children(tree)
        else False
    )


def _has_indices(tree: Tree) -> bool:
    is_call = any(
        isinstance(x, t.Product) and isinstance(x.factors[-1], t.Group) for x in t.walk(tree)
    )
    return is_call or any(isinstance(x, t.Script) and x.sub is not None for x in t.walk(tree))


def _restricts(tree: Tree) -> bool:
    r"""`k \le n` singles out a k, and `k \in \mathbb{N}` only says what kind of thing it is."""
    return isinstance(tree, t.Chain) and bool(tree.signs) and tree.signs[0].text != r"\in"


def _note_implicit_functions(trees: Sequence[Tree], scope: Scope) -> None:
    """In a claim, a y that an equation ties to x is no constant under d/dx."""
    survey = scope.survey
    if scope.reading.open or not survey.in_totals:
        return
    equations = [x for x in trees if isinstance(x, t.Chain) and x.signs[0].text == "="]
    for body, by in survey.in_totals:
        tied = {x for y in map(letters_in, equations) if name_of(by) in y for x in y}
        for name in letters_in(body):
            is_usual = name in _USUALLY_DEPENDENT and name in survey.bare
            if is_usual and name in tied - survey.continuous and not scope.is_matrix(name):
                survey.dependent.setdefault(name, [by])
                survey.bare -= {name} & survey.called.keys()  # as in u = u(x)


def _supply_arguments(heads: list[Head], scope: Scope) -> None:
    """The y of dy/dx is no constant, or every rule for its derivative would come out true."""
    survey = scope.survey
    usual = dict(survey.called)
    for head in heads:
        if head.key[1] is Role.FUNCTION:
            name, group = head.key[0], t.factors(t.unbraced(head.tree))[1]
            assert isinstance(group, t.Group)
            usual[name] = arguments_of(group.body)
            is_argument = any(name in letters_in(x) for xs in survey.called.values() for x in xs)
            is_alone = not (scope.reading.open or is_argument or name in survey.continuous)
            is_meant = (name in v.FUNCTION_LETTERS or is_alone) and not scope.is_taken(name)
            if is_meant or name in survey.dependent:
                scope.arguments.setdefault(name, usual[name])
    _supply_primed(heads, scope)
    _supply_functions(scope)
    _supply_varying(heads, scope)
    for name, variables in survey.dependent.items():
        key = name, Role.VALUE
        if name in scope.arguments or key in scope.defined or key in scope.reading.hard:
            continue
        if any(stem == name.partition("_")[0] for stem, _ in scope.defined):
            continue
        by = {found.name: x for x in map(varied_name, variables) if (found := mention(x))}
        # In the chain rule, y depends on x only through u.
        indirect = {x for inner, x in survey.signs if inner in by and inner != name}
        inner_bodies = (head.body for head in heads if head.key[0] in by)
        indirect |= {name_of(part) or "" for body in inner_bodies for part in t.walk(body)}
        by = {x: tree for x, tree in by.items() if x not in indirect} or by
        called = usual.get(name, ())
        by = by or {name_of(x) or "": x for x in called} or survey.gradients
        scope.arguments[name] = called if called and all(map(name_of, called)) else (*by.values(),)
        text = f"${name}$ was taken to be a function of ${', '.join(by)}$"
        scope.guess(Doubt.ROLE, name, text)
        if key in scope.declared:
            scope.declared[name, Role.FUNCTION] = scope.declared.pop(key).but(role=Role.FUNCTION)


def _supply_functions(scope: Scope) -> None:
    """In a claim, f and g vary with x."""
    survey = scope.survey
    for name, by in survey.under_calculus.items() if not scope.reading.open else ():
        is_known = name in survey.dependent or any(scope.is_taken(name, role) for role in Role)
        if is_known or name not in survey.bare or name in survey.continuous:
            continue
        if name in ("f", "g") and name_of(by) == "x":
            survey.dependent[name] = [by]


def _supply_varying(heads: list[Head], scope: Scope) -> None:
    """Under a total derivative, a y may be a constant or may vary."""
    survey = scope.survey
    for body, by in survey.in_totals:
        variable, letters = name_of(varied_name(by)) or "", letters_in(body)
        letters += sorted(behind := names_behind(set(letters), heads))
        varying = {variable, *survey.dependent, *survey.called, *survey.primed}
        if behind and name_of(body) and varying.isdisjoint(behind):
            scope.guess(Doubt.PARTIAL, variable, f"${source(body)}$ was taken to be constant")
        names = [x for x in letters if x in survey.bare - survey.continuous - survey.summed]
        names = [x for x in names if not any(scope.is_taken(x, role) for role in Role)]
        names = [x for x in names if x not in survey.dependent and x not in survey.called]
        if not primes_transpose(scope):
            survey.dependent |= {x: [by] for x in names if x in survey.primed}
        # In `e^{tx}` and `x + tv`, the t is there to be the only thing that varies.
        is_explicit = variable == "t" and "t" in letters
        usual = () if is_explicit else _MAY_VARY.get(variable, ())
        names = [x for x in names if x in usual and x not in survey.dependent]
        if not names or (variable == "x" and (survey.has_transposes or survey.gradients)):
            continue
        listed, calls = ", ".join(names), ", ".join(f"{x}({variable})" for x in names)
        advice = rf"give ${listed} \in \mathbb{{R}}$, or write ${calls}$"
        rival = f"if it varies with ${variable}$"
        if scope.keeps_usual(Choice(Standing.WIDER, f"if ${listed}$ is constant", rival, advice)):
            scope.guess(Doubt.ROLE, listed, f"${listed}$ was taken not to vary with ${variable}$")
        else:
            survey.dependent |= {x: [by] for x in names}


def _supply_primed(heads: list[Head], scope: Scope) -> None:
    """In a claim, y' is a derivative if y is defined, or if a bracket has a prime too."""
    survey = scope.survey
    if scope.reading.open or primes_transpose(scope):
        return
    defined = {head.key[0] for head in heads}
    for name in sorted(survey.primed - survey.called.keys() - scope.arguments.keys()):
        if (name, Role.VALUE) in scope.defined:
            scope.differentiable.add(name)
        elif name not in defined and not scope.is_taken(name) and _are_primes_derivatives(scope):
            is_in_time = "x" in survey.primed or (
                "t" in survey.letters and "x" not in survey.letters
            )
            variable = "t" if is_in_time else "x"
            survey.dependent.setdefault(name, [t.Name(t.Span(0, 0), variable)])


def _are_primes_derivatives(scope: Scope) -> bool:
    usual, rival = "if a primed letter is a name of its own", "if it is a derivative"
    choice = Choice(Standing.REMOTE, usual, rival, "write its argument, as in $y'(x)$")
    parts = (part for tree in scope.survey.trees for part in t.walk(tree))
    has_second = any(isinstance(x, t.Script) and x.primes > 1 for x in parts)
    return scope.survey.has_primed_brackets or has_second or not scope.keeps_usual(choice)
