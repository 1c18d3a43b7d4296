"""Cues in German."""

from symcheck.notes.prose import givens as g
from symcheck.notes.prose.language import Cue, Language

_ARTICLE = "(?:eine?|der|die|das|jede|zwei|beide)"
_STOP = """(?:mit|von|der|des|den|dem|in|im|auf|zu|zur|zum|für|aus|so|dann|wenn|falls|ist|sind
    |gilt|oder|aber|also|als|da)"""
_WORD = rf"(?:<SHAPE>-?(?:matrix)?|(?!{_STOP}\b)(?!<M>)[a-zäöüßÄÖÜ][a-zäöüß-]*+)"
_DESCRIPTION = rf"(?P<description>{_WORD}(?:(?: und)? (?!und\b|{_ARTICLE}\b){_WORD}){{0,6}})"
_ENDING = "(?:e[nrs]?)?"
_OF_A_MATRIX = rf"{_ENDING}\b(?=.*(?:matri|definit)|$| und)"
_HAVING = "~,?~(?:mit|und) (?:de[mr] )?"
_VALUE = r"(<M>|\d+\b(?![,.]\d))"

GERMAN = Language(
    # English has the same letters, so a sentence needs a word that English lacks.
    letters=r"""[äöüßÄÖÜ]|\b(?:sei|seien|ist|sind|gilt|folgt|und|wir|eine?|nicht|mit|wobei|daher
        |somit|damit|daraus|folglich|liefert|ergibt|falls(?= <F>)|wenn|zeigen?|einsetzen)\b""",
    conjunction=r"und\b",
    before={
        Cue.DEFINE: r"\b(?:sei|seien|definier\w*|bezeichne\w*|setzen?(?= (?:wir )?<F>))\b",
        Cue.WHERE: r"\b(?:wobei|hierbei|dabei)\b|\bmit(?=~<F>$)",
        Cue.ASSUME: r"\b(?:angenommen|annahme|nehmen (?:wir )?an|vorausgesetzt|betrachten?)\b",
        Cue.CONDITION: r"""\b(?:wenn|falls|sofern|nebenbedingung|erfüll\w*|so ?dass
            |für(?= alle| jede|~<F>$))""",
        Cue.HENCE: r"""\b(?:daher|somit|damit|daraus|folglich|folgt|dann|deshalb|liefert|ergibt
            |erhalten|erhält|führt (?:auf|zu)|äquivalent)\b""",
        Cue.RECALL: r"\b(?:bekanntlich|erinnerung|nach definition|wegen|weil|da(?= <F>))\b",
        Cue.SUBSTITUTE: r"\b(?:einsetzen|eingesetzt|substitu)",
        Cue.SET_ZERO: r"\b(?:null ?(?:zu ?|ge)?setz|gleich null|verschwinde|notwendige bedingung)",
        Cue.SOLVE: r"\b(?:auflösen|aufgelöst|lösung|umstellen|umgestellt|umformen)\b",
        Cue.TRANSFORM: r"""\b(?:beiden? seiten|ableiten|differenzieren|logarithmieren|quadrieren
            |integrieren|multiplizieren|dividieren)\b""",
        Cue.GOAL: r"\b(?:zu zeigen|(?:zeigen|beweisen|prüfen) sie|zeige|behauptung)\b",
        Cue.DENIED: r"""\b(?:(?:gilt|folgt) (?:\S+ ){0,3}nicht(?! nur)|nicht (?:\S+ ){0,2}gilt
            |falsch|fälschlich\w*|(?:häufiger|typischer|beliebter) fehler|trugschluss)\b""",
        Cue.UPDATE: r"\b(?:aktualisier|iteration)",
        Cue.APPROXIMATE: r"\b(?:näherung|ungefähr)",
        Cue.EXAMPLE: r"\b(?:zum beispiel|beispielsweise|spezialfall)\b",
        Cue.EITHER: r"<F>,? oder(?=~<F>$)",
        Cue.OTHERWISE: r"\b(?:sonst|andernfalls|im allgemeinen fall)\b",
    },
    after={
        Cue.LIMITED: r"~,?~(?-i:für(?: alle| jedes)?|falls|wenn)~<F>",
        Cue.PARTICULAR: r"~,?~(?-i:für) (?:ein|eine|gewisse|gerade|ungerade)\b",
        Cue.EITHER: r"~,?~oder~<F>",
        Cue.ABSURD: r"~,?~(?:ein |im )widerspruch\b",
        Cue.DENIED: r"""~[.,]?~(?:das |dies )?(?:ist|gilt) (?:aber |jedoch |im allgemeinen ){0,2}
            (?:falsch|nicht(?= richtig|[.,;]|$))""",
    },
    frames=(
        rf"(?P<subjects><S>) (?:ist|sind|sei|seien) {_DESCRIPTION}",
        rf"\b(?:ist|sind|sei|seien) (?P<subjects><S>) {_DESCRIPTION}",
        rf"\b(?:wenn|falls|da|weil) (?P<subjects><S>) {_DESCRIPTION} (?:ist|sind)\b",
    ),
    part_of=r"\b(?:von|in|auf|zu|aus|der|des) (?:(?:matrix|vektors?) )?$",
    aside=r".*(?:funktion|abbildung|operator)(?:en)?$|\bblock\S*",
    denial=r"\b(?:nicht|keine?|nie|weder|fast|bedingt|linear|paarweise|ob|nur|meist|genau)\b",
    traits=(
        (r"(<SHAPE>)(?=.*matri)", g.SHAPED),
        (r"\bzeilenvektor(?:en)?$", g.ROW_VECTOR),
        (r"(?<!zeilen)vektor(?:en)?$", g.VECTOR),
        (r"matri(?:x|zen)$", g.MATRIX),
        (r"\bbeliebige\b.*matri(?:x|zen)$", g.GENERAL),
        (rf"\bquadratisch{_ENDING} .*matri", g.SQUARE),
        (r"\bkonstant(?:en?)?$", g.CONSTANT),
        (r"\bzufalls(?:variablen?|größen?|vektor(?:en)?)$", g.RANDOM),
        (rf"(?<![a-z-])symmetrisch{_OF_A_MATRIX}", g.SYMMETRIC),
        (rf"\binvertierbar{_OF_A_MATRIX}", g.INVERTIBLE),
        (r"\borthogonale matrix$", g.ORTHOGONAL),
        (r"\bdiagonalmatri(?:x|zen)$", g.DIAGONAL),
        (r"\bidempotent", g.IDEMPOTENT),
        (r"\bpositiv definit", g.POSITIVE_DEFINITE),
        (r"\bpositiv semidefinit", g.SEMIDEFINITE),
        (r"\beinheitsmatrix$", g.IDENTITY),
        (r"\bpositiv(?:e (?:zahl|konstante))?$", g.POSITIVE),
        (r"\bunabhängig(?:e)?(?: und)? identisch", g.IID),
        (r"\bunabhängig(?:e(?! variable))?\b", g.INDEPENDENT),
        (r"\bunkorreliert", g.UNCORRELATED),
    ),
    tails=(
        (rf"{_HAVING}erwartungswert {_VALUE}", g.MEAN),
        (rf"{_HAVING}varianz {_VALUE}", g.VARIANCE),
        # These take back the whole description.
        (r" (?:von|zu|um|in|auf|bezüglich)\b|,? gegeben\b", g.NOTHING),
    ),
    values=(),
    random="zufalls|verteilt|unabhängig",
)
