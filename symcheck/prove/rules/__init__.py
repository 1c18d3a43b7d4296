"""The rule that lowers each type of node. Trusted."""

from symcheck.prove.lowering import Rule
from symcheck.prove.rules import binders, calculus, matrices, scalars

RULES: dict[type, Rule] = scalars.RULES | matrices.RULES | binders.RULES | calculus.RULES
