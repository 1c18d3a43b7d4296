"""The allow-list: every command that may reach TeX or the MathML converter.

Each needs no more than amsmath and amssymb, and none defines, reads or writes anything.
"""


def _commands(names: str) -> tuple[str, ...]:
    """Each name with a backslash, but for signs that need none."""
    return tuple(name if name in "=<>()[]" else "\\" + name for name in names.split())


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {other: usual for usual, others in table.items() for other in others.split()}


LETTERS = _commands(
    """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda
    mu nu xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta
    Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega varGamma varDelta varTheta varLambda varXi varPi
    varSigma varPhi varPsi varOmega ell hbar imath jmath aleph Re Im wp infty partial nabla emptyset
    varnothing forall exists nexists neg top bot prime angle triangle square blacksquare checkmark
    ldots cdots vdots ddots backslash complement triangledown colon # % & _ $"""
)
RELATIONS = _commands(
    """= < >
    le leq ge geq ne neq leqslant geqslant leqq geqq approx approxeq simeq cong doteq equiv sim
    nsim propto asymp triangleq in notin ni subset subseteq subsetneq supset supseteq nsubseteq succ
    succeq succcurlyeq prec preceq preccurlyeq ll gg lesssim gtrsim nless ngtr nleq ngeq perp
    parallel mid nmid models vdash to rightarrow longrightarrow leftarrow longleftarrow mapsto
    longmapsto leftrightarrow longleftrightarrow Rightarrow Longrightarrow Leftarrow Longleftarrow
    Leftrightarrow Longleftrightarrow nRightarrow implies impliedby iff uparrow downarrow Uparrow
    Downarrow nearrow searrow rightsquigarrow therefore because"""
)
TERM_SIGNS = ("+", "-", r"\pm", r"\mp")
PRODUCT_SIGNS = _commands(
    """cdot times div ast star circ bullet otimes odot oplus ominus oslash cap cup setminus wedge
    vee dagger ddagger diamond intercal bmod"""
)
BIG_OPERATORS = _commands(
    "sum prod int iint iiint oint bigcup bigcap bigotimes bigoplus bigodot bigvee bigwedge"
)
FUNCTIONS = _commands(
    """exp log ln lg sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan det dim ker
    deg gcd arg Pr max min sup inf lim limsup liminf"""
)
OPENING = _commands("( [ { langle lfloor lceil lvert lVert")
CLOSING = _commands(") ] } rangle rfloor rceil rvert rVert")
DELIMITERS = (*OPENING, *CLOSING, "|", r"\|", "/")
WIDE_SPACES = (r"\quad", r"\qquad")
SPACES = (*WIDE_SPACES, "\\ ", r"\,", r"\;", r"\:", r"\!")
SYMBOLS = frozenset(
    (*LETTERS, *RELATIONS, *TERM_SIGNS, *PRODUCT_SIGNS, *BIG_OPERATORS, *FUNCTIONS, *DELIMITERS)
).union(SPACES, ",;:.!?")

SIZES = frozenset(
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
)
FRACTIONS = _commands("frac dfrac tfrac binom dbinom tbinom")
STACKS = _commands("overset underset")
ACCENTS = _commands("hat bar tilde vec dot ddot check breve acute grave mathring widehat widetilde")
FONTS = _commands("mathbf mathrm mathit mathsf mathtt mathcal mathbb mathfrak boldsymbol")
BRACES = _commands("underbrace overbrace")
ARROWS = _commands("xrightarrow xleftarrow")
OPERATORS = (r"\operatorname", r"\operatorname*", r"\mathop")
OTHERS = _commands("sqrt overline underline overrightarrow boxed pmod")
ARGUMENT_COUNTS = dict.fromkeys((*FRACTIONS, *STACKS), 2) | dict.fromkeys(
    (*ACCENTS, *FONTS, *BRACES, *ARROWS, *OPERATORS, *OTHERS), 1
)
# TeX sets the argument of these several times over, so nesting them takes exponential time.
REPEATING = frozenset(
    (*ACCENTS, *STACKS, *ARROWS, *BRACES, r"\boldsymbol", r"\sqrt", r"\overrightarrow")
)
# Alphabets that have only capitals, and what stands in for them elsewhere.
CAPITALS_ONLY = {r"\mathbb": r"\mathbf", r"\mathcal": r"\mathit"}

# The delimiters and the column alignment of each kind of table; "" means as its author gives it.
TABLES = {
    **dict.fromkeys(["matrix", "smallmatrix"], (".", "c", ".")),
    **dict.fromkeys(["pmatrix", "psmallmatrix"], ("(", "c", ")")),
    **dict.fromkeys(["bmatrix", "bsmallmatrix"], ("[", "c", "]")),
    **dict.fromkeys(["cases", "dcases"], (r"\{", "l", ".")),
    **dict.fromkeys(["array", "subarray"], (".", "", ".")),
    "Bmatrix": (r"\{", "c", r"\}"),
    "vmatrix": ("|", "c", "|"),
    "Vmatrix": (r"\|", "c", r"\|"),
    "rcases": (".", "l", r"\}"),
}
ALIGNMENTS = frozenset(
    """aligned align alignat alignedat flalign split eqnarray gather gathered multline equation
    displaymath math""".split()
)

# Other ways to write one command of the list.
ALIASES = _spellings(
    {
        "<": r"\lt",
        ">": r"\gt",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "|": r"\vert",
        "'": "’ ′",
        "-": "− – — ‐",
        r"\ast": "* ∗",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        r"\|": r"\Vert ‖ ∥",
        "\\ ": r"~ \space \enspace",
        r"\,": r"\thinspace",
        r"\:": r"\> \medspace",
        r"\;": r"\thickspace",
        "\\\\": r"\cr \newline",
        r"\%": "%",
        r"\#": "#",
        r"\langle": r"\lang",
        r"\rangle": r"\rang",
        # amsmath's \dots looks at what follows it, and fails on some of that.
        r"\ldots": r"\dots \dotsc \dotso \hdots …",
        r"\cdots": r"\dotsb \dotsm",
        r"\cdot": r"\cdotp \centerdot ·",
        r"\leftarrow": r"\gets",
        r"\wedge": r"\land",
        r"\vee": r"\lor",
        r"\neg": r"\lnot",
        r"\dagger": r"\dag",
        r"\square": r"\Box \qed",
        r"\approx": r"\thickapprox",
        r"\sim": r"\thicksim",
        r"\propto": r"\varpropto",
        r"\triangleq": r"\defeq",
        r"\nabla": "∇",
        r"\mu": "µ",
        r"\int": r"\intop",
        r"\bmod": r"\mod",
        r"\sqrt": "√",
        r"\frac": r"\cfrac \nicefrac \sfrac",
        r"\overset": r"\stackrel",
        r"\overline": r"\widebar",
        r"\boldsymbol": r"\bm \pmb \bold \mathbfit \symbf",
        r"\mathbb": r"\mathds \mathbbm \Bbb",
        r"\mathcal": r"\mathscr",
        r"\mathrm": r"\mathup",
    }
)
# Commands that stand for a little formula.
ABBREVIATIONS = {
    **dict.fromkeys((r"\coloneqq", r"\coloneq", "≔"), ":="),
    r"\eqqcolon": "=:",
    r"\argmax": r"\operatorname*{arg\,max}",
    r"\argmin": r"\operatorname*{arg\,min}",
    r"\vectorise": r"\operatorname{vec}",
    **{
        name: rf"\operatorname{{{name[1:]}}}"
        for name in _commands(
            "tr Tr trace rank diag Var Cov Corr sign sgn erf abs floor ceil arsinh arcosh artanh"
        )
    },
    **{"\\" + name: rf"\mathbb{{{name}}}" for name in "RNZE"},
    **{sign: rf"\mathbb{{{name}}}" for sign, name in zip("ℝℕℤℚℂℙ𝔼", "RNZQCPE", strict=True)},
}
FONT_SWITCHES = _spellings(
    {
        r"\mathbf": r"\bf",
        r"\mathrm": r"\rm",
        r"\mathit": r"\it",
        r"\mathsf": r"\sf",
        r"\mathtt": r"\tt",
        r"\mathcal": r"\cal",
    }
)
INFIXES = {r"\over": r"\frac", r"\choose": r"\binom"}
NEGATIONS = {"=": r"\ne", r"\in": r"\notin", r"\sim": r"\nsim", r"\mid": r"\nmid"}
COMBINING_ACCENTS = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar", "\u0305": r"\bar"}
TEXT_COMMANDS = frozenset(
    _commands("text textrm textnormal textup textit textbf textsf texttt textsc mbox hbox emph")
)
REFERENCES = _commands("eqref ref cref Cref autoref")
# Commands that say nothing about the mathematics, with the arguments that go with them.
UNSEEN = {
    **dict.fromkeys(
        _commands(
            """nolimits displaystyle textstyle scriptstyle scriptscriptstyle nonumber notag mathrel
            mathbin mathord mathnormal ensuremath smash mathclap mathllap mathrlap hline hdashline
            relax strut mathstrut allowbreak displaybreak qedhere tiny scriptsize footnotesize
            small normalsize large Large hfill xspace protect negthinspace boldmath cancel
            bcancel"""
        ),
        0,
    ),
    **dict.fromkeys(
        _commands("color textcolor hspace vspace phantom hphantom vphantom label tag cline"), 1
    ),
    **dict.fromkeys(("$", r"\(", r"\)", r"\[", r"\]"), 0),
}
