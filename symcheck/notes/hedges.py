"""Where a mend is weak evidence, because the step may mean something that only prose says."""

import re

from symcheck.core import nodes as n
from symcheck.latex import tree as t
from symcheck.notes.mending import Mended
from symcheck.notes.symbols import spelling
from symcheck.notes.trials import Trial


def rests_on_context(trial: Trial) -> bool:
    """Which case an indicator or a set is in, or how `e^{[i]}` and `e^{(i)}` differ, is prose."""
    nodes = n.walk(n.Plus(*trial.claim.parts)) if trial.claim else ()
    if any(isinstance(node, n.Indicator) for node in nodes):
        return True
    scripts = (x for x in t.walk(trial.link) if isinstance(x, t.Script))
    brackets = {(x.base, x.sup.opening) for x in scripts if isinstance(x.sup, t.Group)}
    return any((base, "(") in brackets for base, opening in brackets if opening == "[")


def only_regroups(found: Mended, link: t.Chain) -> bool:
    before, after = (re.sub(r"[()]", "", spelling(tree)) for tree in (link, found.link))
    return before == after
