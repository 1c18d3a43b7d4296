"""The commands of physics, mathtools, siunitx and their kin, as the LaTeX that they print."""

from symcheck.latex.vocabulary import DECIMAL_COMMA


def _derivative(sign: str) -> dict[str, str]:
    return {
        "{": rf"\frac{{{sign}}}{{{sign} #1}}",
        "{{": rf"\frac{{{sign} #1}}{{{sign} #2}}",
        "[{": rf"\frac{{{sign}^{{#1}}}}{{{sign} #2^{{#1}}}}",
        "[{{": rf"\frac{{{sign}^{{#1}} #2}}{{{sign} #3^{{#1}}}}",
    }


def _inside(environment: str) -> str:
    return rf"\begin{{{environment}}}#1\end{{{environment}}}"


_FORMS = {
    # physics, and derivative
    "dv odv derivative": _derivative(r"\mathrm{d}"),
    "pdv pderivative partialderivative": _derivative(r"\partial")
    | {"{{{": r"\frac{\partial^2 #1}{\partial #2 \partial #3}"},
    "eval evaluated": {"{": r"\left. #1 \right|"},
    "order": {"{": r"\mathcal{O}(#1)"},
    "vb vectorbold": {"{": r"\mathbf{#1}"},
    "va vectorarrow": {"{": r"\vec{#1}"},
    "vu vectorunit": {"{": r"\hat{\mathbf{#1}}"},
    "vdot dotproduct": {"": r"\cdot"},
    "cross crossproduct": {"": r"\times"},
    "grad gradient": {"": r"\nabla"},
    "flatfrac": {"{{": r"\frac{#1}{#2}"},
    "absolutevalue": {"{": r"\lvert #1 \rvert"},
    "expval expectationvalue": {"{": r"\langle #1 \rangle", "{{": r"\mel"},
    "ip innerproduct": {"{{": r"\langle #1, #2 \rangle"},
    "mqty smqty matrixquantity": dict.fromkeys("([{", _inside("pmatrix"))
    | {"|": _inside("vmatrix")},
    "pmqty bmqty Pmqty spmqty sbmqty": {"{": _inside("pmatrix")},
    "vmqty svmqty mdet smdet": {"{": _inside("vmatrix")},
    "qq qqtext": {"{": r"\quad \text{ #1 } \quad"},
    "qc qcomma": {"": r", \quad"},
    **{
        f"q{word}": {"": rf"\quad \text{{ {word} }} \quad"}
        for word in "and or if then else otherwise for given using since let unless".split()
    },
    # mathtools
    "splitfrac splitdfrac": {"{{": "#1 #2"},
    "xRightarrow": {"{": r"\overset{#1}{\Rightarrow}", "[{": r"\overset{#1 #2}{\Rightarrow}"},
    "xLeftrightarrow": {"{": r"\overset{#1}{\Leftrightarrow}"},
    "ArrowBetweenLines": {"": r"\Leftrightarrow"},
    "shortvdotswithin": {"{": r"\vdots \\"},
    # siunitx
    "ang": {"{": r"#1^\circ"},
    # Plain TeX, which MathJax has too
    "eqalign displaylines": {"{": _inside("aligned")},
    "matrix pmatrix": {"{": _inside("pmatrix")},
    "cases": {"{": _inside("cases")},
}
# What each command prints, by the brackets that open its arguments. They hold with no package in
# sight, as a web site may load it. A star, which changes only the look, is passed over.
FORMS = {"\\" + name: forms for names, forms in _FORMS.items() for name in names.split()}

# What holds only once a package is loaded, since the name has another meaning without it.
PACKAGES = {
    "physics": r"""\def\div{\divergence} \def\var{\delta} \def\ev{\expval} \def\cp{\times}
        \def\vb#1{\mathbf{#1}} \def\va#1{\vec{#1}} \def\vu#1{\hat{\mathbf{#1}}}""",
    "braket": r"\def\set#1{\{#1\}} \def\Set#1{\{#1\}}",
    "icomma": rf"\def{DECIMAL_COMMA}{{}}",
}
