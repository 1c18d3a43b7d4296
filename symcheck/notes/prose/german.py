"""Cues and descriptions in German."""

from symcheck.notes.prose import givens as g
from symcheck.notes.prose.language import Cue, Grammar, Language
from symcheck.notes.prose.patterns import Phrases
from symcheck.notes.prose.vocabulary import Entry, Kind, Vocabulary

_ADJECTIVE, _NOUN, _EITHER = Kind.ADJECTIVE, Kind.NOUN, Kind.ADJECTIVE_OR_NOUN
_ENTRIES: tuple[Entry, ...] = (
    (Kind.A, "ein, jed, zwei"),
    (Kind.THE, "der, die, das, dies"),
    (Kind.INVERTED, "ist, sind, sei, seien"),
    (Kind.COPULA, "muss, müssen"),
    (Kind.MAYBE, "kann, können, darf, dürfen"),
    (Kind.NOT, "nicht, nicht mehr, kein, nie"),
    (Kind.AND, "und"),
    (Kind.BUT, "aber, sondern"),
    (Kind.OR, "oder"),
    (Kind.PREPOSITION, "von, in, im, auf, zu, zur, zum, aus, des, um, bezüglich"),
    (Kind.VERB, "gegeben, definiert, sein"),
    (Kind.WITH, "mit, für"),
    (Kind.STOP, "so, dann, wenn, falls, gilt, also, als, da, weil, dass, wobei, wir"),
    (_ADJECTIVE, "auch, nun, jetzt, beid, reell, stochastisch, notwendig, stetig, differenzierbar"),
    (_ADJECTIVE, "gewichts, daten, design"),
    (_EITHER, "zahl, variable, parameter", g.THING),
    (_NOUN, "matrix, matrizen", g.MATRIX),
    (_NOUN, "vektor, spalten vektor", g.VECTOR),
    (_NOUN, "zeilen vektor", g.ROW_VECTOR),
    (_NOUN, "eigen vektor", g.VECTOR, g.UNCLEAR),
    (_NOUN, "funktion, abbildung", g.FUNCTION),
    (_NOUN, "zufalls variable, zufallsgröße", g.RANDOM),
    (_NOUN, "zufalls vektor", g.RANDOM, g.VECTOR),
    (_NOUN, "einheits matrix", g.MATRIX, g.IDENTITY),
    (_ADJECTIVE, "beliebig", g.GENERAL),
    (_ADJECTIVE, "komplex", g.COMPLEX),
    (_ADJECTIVE, "hermitesch, unitär", g.SQUARE, g.COMPLEX, g.UNCLEAR),
    (_NOUN, "quadratische matrix, quadratische matrizen", g.MATRIX, g.SQUARE),
    (_EITHER, "konstant", g.CONSTANT),
    (_ADJECTIVE, "symmetrisch", g.SYMMETRIC),
    (_ADJECTIVE, "invertierbar", g.INVERTIBLE),
    (_ADJECTIVE, "orthogonal", g.ORTHOGONAL),
    (_ADJECTIVE, "diagonal", g.DIAGONAL),
    (_ADJECTIVE, "idempotent", g.IDEMPOTENT),
    (_ADJECTIVE, "positiv definit", g.POSITIVE_DEFINITE),
    (_ADJECTIVE, "positiv semidefinit", g.SEMIDEFINITE),
    (_ADJECTIVE, "positiv", g.POSITIVE),
    (_ADJECTIVE, "unabhängig", g.INDEPENDENT),
    (
        _ADJECTIVE,
        "unabhängig identisch verteilt, unabhängig und identisch verteilt",
        g.IID,
        g.INDEPENDENT,
    ),
    (_ADJECTIVE, "unkorreliert", g.UNCORRELATED),
    (_ADJECTIVE, "negativ", g.WITHDRAWN, g.NEGATIVE),
    (_ADJECTIVE, "abhängig, korreliert, singulär", g.WITHDRAWN),
)
_HAVING = "~,?~(?:mit|und) (?:de[mr] )?"
_VALUE = r"(<M>|\d+\b(?![,.]\d))"
_VARIABLES = r"(?:nur )?von ((?:de[mr] \S+ )?<M>(?:(?:,| und)(?: von)? <M>)*)"

_GRAMMAR = Grammar(
    # English has the same letters, so a sentence needs a word that English lacks.
    letters=r"[äöüß]|\b(?:sei|seien|ist|sind|gilt|und|eine?|nicht|kann|von)\b",
    vocabulary=Vocabulary(
        token=r"[ -]*([a-zäöüß]+?(?=matri|vektor|variable|[^a-zäöüß]|$)|\S)",
        entries=_ENTRIES,
        sizes=(("<SHAPE>", g.SHAPED),),
        endings=("e", "en", "er", "es", "em", "n"),
    ),
    subjects=r"<M>(?:~,~<M>){0,8}(?:~,?~und <M>){0,3}",
    several="(?<=en )",
    quantifier=r"\bfür (?:alle )?\S+ $",
    denial=r"\b(?:nicht|keine?|ohne)\b[^,]{0,30}(?:, dass )?$",
    doubt=r"\b(?:ob|nur|genau dann,? wenn|entweder)\b[^,;:]{0,40}$",
    limit=r"^~(?:für|auf|bei) (?!alle|jede|ein)[^,]*<M>[^,]* (?:ist|sind) $",
    opening=r"^~gegeben $",
    second_operand=r"\b(?:von|aus|zwischen) <M> und $",
    singular=r" (?:ist|hängt|kann|muss)\b",
    verb=r" häng(?:t|en)\b|(?= (?:nur )?von [^.,]*abhäng)",
    tails=Phrases(
        (
            (rf"(?:(?<=funktion)|(?<=funktionen)|(?<= abhängig)) {_VARIABLES}", (g.VARYING,)),
            (rf" {_VARIABLES} ab(?:häng(?:t|en|ig))?", (g.VARYING,)),
            (rf"{_HAVING}erwartungswert {_VALUE}", (g.MEAN,)),
            (rf"{_HAVING}varianz {_VALUE}", (g.VARIANCE,)),
        )
    ),
    ending=r"""(?: (?:ist|sind|sein))?~(?:$|[.;:!?)\x02\x04\x05]|(?:und|so|dann)\b
        |, (?!gegeben|bedingt|oder|wenn|falls|außer|aber nur))""",
    restriction=r" (?:mit|der|aus)\b",
    relation=r" von <M>",
    spelled_out=r"[^,.;:]*?(?::~<F>|\x02)",
    continuation=r",? (?P<and>und|aber)(?= (?:ist|sind|kann|muss|nicht)\b)",
    conditioning=r"\bbedingt|(?<!^)\bgegeben <M>|^~gegeben <M>",
    random="zufalls|verteilt|unabhängig",
    values=Phrases(()),
    unnamed=Phrases((("für quadratische matrizen(?!~<M>)", (g.SQUARE,)),)),
)

GERMAN = Language(
    conjunction="und",
    before={
        Cue.DEFINE: r"sei(?:en)?|definier\w*|bezeichne\w*|setzen?(?= (?:wir )?<F>)",
        Cue.WHERE: r"wobei|hierbei|dabei|mit(?=~<F>$)",
        Cue.ASSUME: r"angenommen|annahme|nehmen (?:wir )?an|vorausgesetzt|betrachten?",
        Cue.CONDITION: r"""wenn|falls(?= <F>| d(?:er|ie|as)\b| e[is])|sofern|nebenbedingung
            |erfüll\w*|so ?dass|für(?= alle| jede|~<F>$)""",
        Cue.HENCE: r"""daher|somit|damit|daraus|folglich|folgt|dann|deshalb|liefert|ergibt
            |erhalten|erhält|führt (?:auf|zu)|äquivalent""",
        Cue.RECALL: r"bekanntlich|erinnerung|nach definition|wegen|weil|da(?= <F>)",
        Cue.SUBSTITUTE: r"einsetzen|eingesetzt",
        Cue.SET_ZERO: r"""null ?(?:zu ?|ge)?setz\w*|gleich null|verschwinde\w*
            |notwendige bedingung""",
        Cue.SOLVE: r"auflösen|aufgelöst|lösung|umstellen|umgestellt|umformen",
        Cue.TASK: r"""lösen sie|^löse|vereinfachen sie|^vereinfache|bestimmen sie|^bestimme
            |betrachten? (?:wir )?die gleichung|lösungen sind|nullstellen sind""",
        Cue.TRANSFORM: r"""beiden? seiten|ableiten|differenzieren|logarithmieren|quadrieren
            |integrieren|multiplizieren|dividieren""",
        Cue.GOAL: r"zu zeigen|zeigen sie|beweisen sie|prüfen sie|zeige|behauptung",
        Cue.DENIED: r"""(?:gilt|folgt) (?:\S+ ){0,3}nicht(?! nur)|nicht (?:\S+ ){0,2}gilt
            |falsch|fälschlich\w*|(?:häufiger|typischer|beliebter) fehler|trugschluss""",
        Cue.UPDATE: r"aktualisier\w*|iterations\w+",
        Cue.APPROXIMATE: r"näherung\w*|ungefähr",
        Cue.EXAMPLE: r"zum beispiel|beispielsweise|spezialfall",
        Cue.NEW_CASE: r"""^fall (?:\d+|<M>)~[:.]|^fall~:|^sei nun|^sei jetzt
            |^betrachten wir (?:nun|jetzt)|weiteres beispiel|^analog für""",
        Cue.EITHER: r"<F>,? oder(?=~<F>$)",
        Cue.OTHERWISE: r"sonst|andernfalls|im allgemeinen fall",
    },
    after={
        Cue.LIMITED: r"~,?~für(?: alle| jedes)?~<F>|~,?~falls~<F>|~,?~wenn~<F>",
        Cue.PARTICULAR: r"~,?~für (?:ein|eine|gewisse|gerade|ungerade)",
        Cue.EITHER: r"~,?~oder~<F>",
        Cue.ABSURD: r"~,?~(?:ein |im )widerspruch",
        Cue.DENIED: r"""~[.,]?~(?:das |dies )?ist (?:aber |jedoch |im allgemeinen ){0,2}falsch
            |~[.,]?~(?:das |dies )?(?:ist|gilt) (?:aber |jedoch |im allgemeinen ){0,2}
            nicht(?= richtig|[.,;]|$)""",
    },
    grammar=_GRAMMAR,
)
