"""The notation that the reader knows, as tables. New notation is a new entry."""


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {other: usual for usual, others in table.items() for other in others.split()}


GREEK = _commands(
    """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda
    mu nu xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta
    Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega varGamma varDelta varTheta varLambda varXi varPi
    varSigma varPhi varPsi varOmega"""
)
LETTERS = GREEK | _commands("ell hbar imath jmath")
SYMBOLS = _commands("infty partial emptyset # % forall exists neg")

# Other ways to write a token.
ALIASES = _spellings(
    {
        r"\le": r"\leq \leqslant \leqq <= ≤ ⩽ ≦",
        r"\ge": r"\geq \geqslant \geqq >= ≥ ⩾ ≧",
        r"\ne": r"\neq != ≠",
        "=": "==",
        "<": r"\lt &lt;",
        "&": "&amp;",
        "_": r"\_",
        "(": r"\lgroup \lparen",
        ")": r"\rgroup \rparen",
        r"\underbrace": r"\underbracket",
        r"\overbrace": r"\overbracket",
        ">": r"\gt &gt;",
        ":=": r"\coloneqq \coloneq \Coloneqq \colonequals \triangleq \defeq \eqdef ≔ ≜",
        "=:": r"\eqqcolon",
        r"\approx": r"\simeq \thickapprox \approxeq \doteq ≈ ≃",
        r"\equiv": "≡",
        r"\sim": r"\thicksim ∼",
        r"\propto": r"\varpropto ∝",
        r"\in": "∈",
        r"\notin": "∉",
        r"\to": r"\rightarrow \longrightarrow -> →",
        r"\leftarrow": r"\gets \longleftarrow ←",
        r"\Rightarrow": r"\implies \Longrightarrow \therefore => ⇒ ⟹ ∴",
        r"\Leftarrow": r"\impliedby \Longleftarrow ⇐",
        r"\Leftrightarrow": r"\iff \Longleftrightarrow \leftrightarrow \longleftrightarrow ⇔ ⟺",
        r"\perp": r"\bot ⊥ ⫫",
        r"\dots": r"\ldots \cdots \vdots \ddots \dotsc \dotsb \dotsm \dotso \hdots ... ⋯ ⋮ ⋱",
        r"\cdot": r"\cdotp \centerdot \bullet · ⋅ ∙ •",
        r"\times": "×",
        "*": r"\ast \* ∗",
        "^": "**",
        "/": r"\div ÷ ∕ ⁄",
        "-": "− – — ‐",
        **{name[0]: "\\" + name for name in ("Alpha", "Beta", "Epsilon", "Zeta", "Iota", "Kappa")},
        **{name[0]: "\\" + name for name in ("Mu", "Nu", "Omicron", "Tau")},
        "'": "’ ′ ‘",
        ",": "、",
        ".": "。",
        ":": r"\colon \vcentcolon",
        r"\limsup": r"\varlimsup",
        r"\liminf": r"\varliminf",
        r"\pm": "±",
        r"\mp": "∓",
        r"\otimes": "⊗",
        r"\odot": "⊙",
        r"\circ": "∘",
        r"\cap": "∩",
        r"\cup": "∪",
        r"\wedge": r"\land",
        r"\vee": r"\lor",
        r"\neg": r"\lnot",
        r"\setminus": r"\backslash",
        r"\top": r"\intercal ⊤",
        r"\dagger": r"\dag †",
        "[": r"\lbrack \llbracket",
        "]": r"\rbrack \rrbracket",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        "|": r"\vert ∣",
        r"\|": r"\Vert \parallel ‖ ∥",
        r"\langle": r"\lang ⟨ 〈",
        r"\rangle": r"\rang ⟩ 〉",
        r"\lfloor": "⌊",
        r"\rfloor": "⌋",
        r"\lceil": "⌈",
        r"\rceil": "⌉",
        r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
        r"\binom": r"\dbinom \tbinom",
        r"\sqrt": "√",
        r"\sum": "∑",
        r"\prod": "∏",
        r"\int": r"\intop ∫",
        r"\infty": "∞",
        r"\partial": "∂",
        r"\nabla": r"\triangledown \bigtriangledown ∇",
        r"\forall": "∀",
        r"\emptyset": r"\varnothing ∅",
        r"\ell": "ℓ",
        r"\hat": r"\widehat",
        r"\bar": r"\overline \widebar",
        r"\tilde": r"\widetilde",
        r"\vec": r"\overrightarrow",
        r"\quad": r"\qquad",
        "\\\\": r"\cr \newline",
        r"\overset": r"\stackrel",
        r"\eqref": r"\ref \cref \Cref \autoref",
    }
)

# Macros that so many authors define alike that they are read even with no definition in sight.
CUSTOMARY_MACROS = r"""
\def\R{\mathbb{R}} \def\N{\mathbb{N}} \def\Z{\mathbb{Z}} \def\E{\mathbb{E}} \def\T{\top}
\def\Reals{\mathbb{R}} \def\RR{\mathbb{R}} \def\eps{\epsilon} \def\dd{\mathrm{d}}
\def\norm#1{\lVert #1 \rVert} \def\abs#1{\lvert #1 \rvert} \def\Pr{\mathrm{Pr}}
\def\iint{\int\int} \def\iiint{\int\int\int} \def\xrightarrow#1{\overset{#1}{\to}}
\def\xlongequal#1{\overset{#1}{=}} \def\vdotswithin#1{\vdots}
\def\pqty#1{(#1)} \def\bqty#1{[#1]} \def\Bqty#1{\{#1\}} \def\vqty#1{\lvert #1 \rvert}
"""

DECIMAL_COMMA = r"\decimalcomma"  # among the macros of a note that writes 0,5

RELATIONS = frozenset({"=", "<", ">", ":=", "=:"}) | _commands(
    """le ge ne approx equiv sim propto in notin subset subseteq supset supseteq to leftarrow
    mapsto succ succeq prec preceq ll gg perp cong downarrow uparrow searrow nearrow"""
)
ARROWS = _commands("Rightarrow Leftarrow Leftrightarrow")
FRACTIONS = _commands("frac dfrac tfrac cfrac nicefrac sfrac binom dbinom tbinom")
NEGATED = {"=": r"\ne", r"\in": r"\notin"}
TERM_SIGNS = frozenset({"+", "-", r"\pm", r"\mp"})
INFIX_SIGNS = _commands("otimes odot circ oplus oslash cap cup setminus wedge vee bmod")
PRODUCT_SIGNS = frozenset({r"\cdot", r"\times", "*", "/"})
# Separators, loosest first.
SEPARATORS = ((r"\mid", r"\|", ":"), (";",), (",",))
ANY_SIZE = r"\ast"  # in the tree of "A: matrix"
BULLET = r"\bullet"  # what tidying makes of a dot that stands for an index
# What may stand alone in a script or in brackets.
MARKS = frozenset({"*", "+", "-", ":", "."}) | _commands("cdot top dagger circ perp")

BRACKETS = {
    "(": ")",
    "[": "]",
    "{": "}",
    r"\{": r"\}",
    r"\lvert": r"\rvert",
    r"\lVert": r"\rVert",
    r"\langle": r"\rangle",
    r"\lfloor": r"\rfloor",
    r"\lceil": r"\rceil",
}
OPENING, CLOSING = frozenset(BRACKETS), frozenset(BRACKETS.values())
BARS = {"|": (r"\lvert", r"\rvert"), r"\|": (r"\lVert", r"\rVert")}

ACCENTS = _commands("hat bar tilde vec dot ddot check breve acute grave underline mathring")
STACKED_ACCENTS = {
    (r"\overset", r"\wedge"): r"\hat",
    (r"\overset", r"\sim"): r"\tilde",
    (r"\overset", "-"): r"\bar",
    (r"\overset", "."): r"\dot",
    (r"\overset", r"\cdot"): r"\dot",
    (r"\overset", r"\circ"): r"\mathring",
    (r"\overset", r"\to"): r"\vec",
    (r"\underset", r"\sim"): r"\underline",
}
COMBINING_ACCENTS = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar", "\u0305": r"\bar"}
COMBINING_ACCENTS |= {"\u0307": r"\dot", "\u0308": r"\ddot", "\u20d7": r"\vec"}
BIG_OPERATORS = _commands("sum prod lim limsup liminf argmax argmin bigcup bigcap bigotimes")
# Functions that are big operators when they have a subscript.
EXTREMES = _commands("max min sup inf")

# Each function's usual name, and its other names.
_FUNCTION_NAMES = {
    **dict.fromkeys(["exp", "log", "ln", "cos", "sec", "erfc", "cbrt", "gcd", "lcm"], ""),
    **dict.fromkeys(["log2", "log10", "log1p", "expm1", "exp2"], ""),
    "sin": "sen",
    "tan": "tg",
    "cot": "cotan ctg cotg",
    "csc": "cosec",
    "csch": "cosech",
    **dict.fromkeys(["sinh", "cosh", "tanh", "coth", "sech", "erf", "abs", "floor", "vec"], ""),
    **dict.fromkeys(["max", "min", "sup", "inf", "Re", "Im"], ""),
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan arctg",
    "arcsec": "asec",
    "arccsc": "acsc arccosec",
    "arcoth": "arccoth acoth",
    "arsech": "arcsech asech",
    "arcsch": "arccsch acsch",
    "atan2": "arctan2",
    "lgamma": "gammaln loggamma",
    "arsinh": "arcsinh asinh",
    "arcosh": "arccosh acosh",
    "artanh": "arctanh atanh",
    "sign": "sgn",
    "ceil": "ceiling",
    "det": "Det",
    "tr": "Tr trace Trace",
    "rank": "Rank rk",
    "diag": "Diag",
    "Var": "var VAR",
    "Cov": "cov COV",
    "Corr": "corr Cor cor",
}
# The word "vec" is an operator, and the command `\vec` an accent.
FUNCTION_WORDS = {
    word: r"\vectorise" if usual == "vec" else "\\" + usual
    for usual, others in _FUNCTION_NAMES.items()
    for word in (usual, *others.split())
}
FUNCTIONS = frozenset(FUNCTION_WORDS.values())
OPERATOR_WORDS = FUNCTION_WORDS | {w: "\\" + w for w in ("argmax", "argmin", "arg", "lim", "sqrt")}
# Standard functions that are not read. None may pass for an arbitrary one, or for a factor.
UNREAD_FUNCTIONS = frozenset(
    """sinc arccot acot arcctg lg ld lb sh ch th cis Arg Log Ln Res Ei Si Ci li Li Ai Bi erfi
    erfcx erfinv zeta polygamma trigamma probit round trunc frac fract mod rem heaviside Heaviside
    rect logsumexp gelu GELU elu ELU selu silu SiLU swish adj cof perm pinv expm logm sqrtm eig svd
    curl div grad rot dim ker deg nPr dot cross len eye avg sort cumsum pnorm dnorm qnorm diff Diff
    derivative Derivative integrate Integrate integral Integral limit Limit Sum Product solve
    simplify subs""".split()
)
# Letters that often stand for one function in particular.
SPECIAL_FUNCTION_LETTERS = _commands("Phi Psi psi zeta delta beta gamma Gamma rho kappa theta") | {
    *"WJHdkr",
    r"\mathcal{L}",
    r"\mathcal{F}",
}
UNITS = frozenset(
    """sec min hr Hz eV Pa atm mol rad deg dB KB KiB MiB GiB mph ft lb lbs oz mi yd bit bits
    nat nats byte bytes second seconds minute minutes hour hours day days week weeks month months
    year years metre metres meter meters litre litres liter liters gram grams mile miles inch inches
    foot feet degree degrees radians percent per dollars euros USD EUR hundred thousand million
    billion""".split()
) | {
    prefix + unit for prefix in "numckMGT" for unit in "m s g l L N J W Wh V A Hz Pa eV B b".split()
}
UNIT_LETTERS = frozenset("msghklKMNJWVALCFT")
TYPED_UNITS = frozenset("km cm mm kg hr Hz mph mol".split())
# Runs of italic letters that are one name, though they look like a product.
ABBREVIATIONS = frozenset(
    {
        "Pr",
        "KL",
        "LL",
        "SS",
        "MS",
        "SE",
        "sd",
        "MSE",
        "RSS",
        "ESS",
        "TSS",
        "SSE",
        "SSR",
        "SST",
        "EPE",
        "ELBO",
        "AIC",
        "BIC",
    }
    | {"MLE", "OLS", "Err", "ReLU", "Bin", "Ber", "Poi", "Exp", "Gam", "Dir", "Cat", "Std", "std"}
    | {"SSB", "SSW", "MSB", "MSW", "MSR", "MST", "MAE", "RMSE", "TPR", "FPR", "TNR", "FNR"}
    | {"AUC", "PPV", "NPV", "ATE", "ATT", "NLL", "BCE", "mse", "mae", "nll", "bce", "rss", "sse"}
)
# Words that join formulas, and so never name anything.
CONNECTIVES = frozenset(
    {"and", "or", "if", "for", "where", "with", "when", "then", "otherwise", "else", "iff", "since"}
)
# Words that are part of a formula, which must not be cut off at them.
ARITHMETIC_WORDS = frozenset(
    """mod times plus minus over divided multiplied choose squared cubed factorial""".split()
)
# Short words that are no products when they stand between operands, with a space on each side.
SMALL_WORDS = frozenset("of to is at by as on so ie eg we be".split())
# Letters that are a word wherever they stand, unless each is a name in the formula.
PLAIN_WORDS = frozenset(
    """the not all any let are but has per mod qed QED one two six ten del arc nan NaN deg rad nCk
    Pi PI""".split()
)

BOLD, UPRIGHT = r"\mathbf", r"\mathrm"
FONTS = _spellings(
    {
        BOLD: r"\mathbf \boldsymbol \bm \pmb \bold \mathbfit \symbf",
        UPRIGHT: r"\mathrm \operatorname \mathsf \mathtt \mathup \mathsfit",
        r"\mathbb": r"\mathbb \mathds \mathbbm \Bbb",
        r"\mathcal": r"\mathcal \mathscr",
        r"\mathfrak": r"\mathfrak",
        r"\mathit": r"\mathit",
    }
)
FONT_SWITCHES = {
    r"\bf": BOLD,
    r"\rm": UPRIGHT,
    r"\sf": UPRIGHT,
    r"\tt": UPRIGHT,
    r"\cal": r"\mathcal",
    r"\it": r"\mathit",
}
TEXT_COMMANDS = _commands(
    """text textrm textnormal textup textit textbf textsf texttt textsc mbox hbox emph"""
)

SPACES = frozenset({"~", "\\ "}) | _commands(", ; : > enspace thinspace medspace thickspace space")
SIZES = frozenset(
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
)
# Commands that change only the look, with the number of arguments that go with them.
UNSEEN = {
    **dict.fromkeys(
        _commands(
            """! limits nolimits displaystyle textstyle scriptstyle scriptscriptstyle nonumber notag
            mathop mathrel mathbin mathord mathopen mathclose mathinner mathpunct mathnormal
            ensuremath boxed mathclap mathllap mathrlap middle hline hdashline relax strut mathstrut
            allowbreak nobreak qedhere nonscript IEEEnonumber IEEEyesnumber
            tiny scriptsize footnotesize small normalsize large Large hfill xspace protect
            alert onslide uncover visible action
            Aboxed cramped adjustlimits lefteqn shoveleft shoveright delimsize qed
            checkmark negthinspace negmedspace negthickspace boldmath cancel bcancel xcancel"""
        ),
        0,
    ),
    **dict.fromkeys(
        _commands(
            """color textcolor colorbox hspace vspace phantom hphantom vphantom mspace cline class
            cssId htmlClass require cancelto cellcolor rowcolor noalign
            refstepcounter stepcounter"""
        ),
        1,
    ),
    r"\rule": 2,
    "$": 0,
    **dict.fromkeys(_commands("( ) [ ]"), 0),
}
# More such commands, with the pattern of the option that each may have in square brackets.
UNSEEN_OPTIONS = {
    r"\smash": "t|b|tb",
    r"\smashoperator": "l|r|lr",
    r"\MoveEqLeft": r"-?[0-9.]+",
    **dict.fromkeys(_commands("displaybreak pagebreak nopagebreak linebreak pause"), "[0-9]+"),
}
REFERENCES = _commands("tag label eqref")
ARGUMENT_COUNTS = {r"\frac": 2, r"\binom": 2, "^": 1, "_": 1} | dict.fromkeys(ACCENTS, 1)

# The bars, if any, that each matrix environment draws.
MATRICES = {
    **dict.fromkeys(["matrix", "pmatrix", "bmatrix", "Bmatrix", "smallmatrix", "array"], ""),
    **dict.fromkeys(["psmallmatrix", "bsmallmatrix", "pNiceMatrix", "bNiceMatrix"], ""),
    **dict.fromkeys(["pNiceArray", "bNiceArray", "Bsmallmatrix"], ""),
    **dict.fromkeys(["vmatrix", "vsmallmatrix"], "|"),
    "Vmatrix": r"\|",
}
CASES = frozenset({"cases", "dcases", "rcases", "drcases"})
# Environments that only arrange formulas.
FRAMES = frozenset(
    """equation align aligned alignat alignedat xalignat xxalignat flalign gather gathered lgathered
    rgathered multline multlined split eqnarray displaymath math dmath dgroup subequations subarray
    empheq IEEEeqnarray IEEEeqnarraybox tiny scriptsize footnotesize small large""".split()
)
ENVIRONMENTS_WITH_ARGUMENT = frozenset(
    """array subarray alignat alignedat xalignat xxalignat empheq IEEEeqnarray IEEEeqnarraybox
    pNiceArray bNiceArray""".split()
)

# Superscripts in italics that label a name, and are no product.
LABEL_WORDS = frozenset({"new", "old", "opt", "ML", "MLE", "MAP", "OLS", "LS", "obs", "EM"})
# Letters that are functions when a bracket follows, unless they are also used alone.
FUNCTION_LETTERS = frozenset("fghFGLJ") | _commands("ell phi varphi psi zeta delta Phi Gamma Delta")

# Commands of TeX's own that are not read, and that must never pass for an author's macro.
_UNREAD = _commands(
    """oint oiint coprod bigoplus bigodot bigvee bigwedge biguplus bigsqcup mod pmod not centernot
    lesssim gtrsim lessgtr gtrless asymp models vdash dashv ni nsim ncong nmid nleq ngeq nless ngtr
    subsetneq supsetneq nsubseteq sqsubset sqsubseteq succcurlyeq preccurlyeq leadsto triangle
    hookrightarrow rightsquigarrow longmapsto nRightarrow Uparrow Downarrow ominus uplus diamond
    square blacksquare because angle atop left right begin end tag label eqref quad star deg
    dim ker indep independent nexists prime mid prescript divergence curl laplacian bra ket braket
    ketbra dyad mel matrixel comm commutator acomm anticommutator"""
)
_KNOWN = frozenset().union(
    *(LETTERS, SYMBOLS, RELATIONS, ARROWS, TERM_SIGNS, INFIX_SIGNS, PRODUCT_SIGNS, MARKS, _UNREAD),
    *(OPENING, CLOSING, ACCENTS, BIG_OPERATORS, FUNCTIONS, ARGUMENT_COUNTS),
    _commands("int nabla arg dots sqrt underbrace bullet"),
)


def is_unknown(text: str) -> bool:
    """Whether a token is a command that can only be a macro with no definition in sight."""
    return text[:1] == "\\" and text[1:].isalpha() and text not in _KNOWN
