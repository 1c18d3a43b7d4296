"""Cues in English."""

from symcheck.notes.prose import givens as g
from symcheck.notes.prose.language import Cue, Language

_STOP = """(?:of|with|that|which|whose|where|for|in|on|at|to|from|by|as|such|so|if|when|then|is|are
    |be|has|have|having|following|given|since|because|but|or|we|it|its|this|these|those|let|than
    |about|into|under|between|containing|satisfying|obtained|defined|drawn|whenever|while
            |times|plus|minus)"""
_ARTICLE = "(?:an?|the|any|some|each|every|all|two|three|both|another)"
_SIZE = r"(?:<SHAPE>(?!~-?th)(?:-dimensional)?|<N>~-~(?:dimensional|dim\.?|vectors?))"
_WORD = rf"(?:{_SIZE}|i\.i\.d\.?|(?!{_STOP}\b)(?!<M>)[a-z][a-z-]*+)"
_MODIFIER = rf"(?!(?:{_ARTICLE}|and)\b){_WORD}"
_NOUN = "(?:matrix|vector|scalar|constant|variable|number|integer|real|noise|error)"
_NOUNS = "(?:matrices|vectors|scalars|constants|variables|numbers|integers|reals|errors)"
_NO_NOUN = "(?<!matrix)(?<!matrices)(?<!vector)(?<!vectors)(?<!variable)(?<!variables)(?<!scalar)"
_DESCRIPTION = rf"""(?:(?:[a-z]+ly|also|again|now|just|still|not|both|all) )?{_WORD}
    (?:(?:{_NO_NOUN}(?:,| and thus|,? and))? {_MODIFIER}){{0,9}}"""
_TAKEN = "(?: (?:assumed|taken|known) to be)?"
_SUBJECT = "(?P<subjects><M>)"
_SUBJECTS = f"(?P<subjects><S>(?: and (?:the )?{_MODIFIER} <M>)?)"
_LAW = r"""(?:~(?:following|that follows|from|drawn from|(?<=follows)) an?
    \s(?:[a-z-]+ ){1,3}distribution)?"""
_HAVING = rf"""{_LAW}~,?~(?:each |both |all )?(?:with|having|of|and|,)?~(?:an? |the )?
    (?:(?:un)?known |common |finite |constant )?"""
_HAD = r"(?: full[ -]\w+[ -]rank| orthonormal \w+)?"
_VALUE = r"(<M>|\d+(?:\.\d+)?\b|zero|one)"
_ORDINAL = r"~-?~(?:th)?"
_ENTRY = "(?:entry|element|component|coordinate)"
_IS = r"~(?:is given by|is equal to|is|equals)(?: [a-z ]{1,60}:|:)?~(?P<value><F>)"
_OF = r" of (?:the )?(?:(?:random )?(?:matrix|vector|variable) )?(?P<subject><M>)"
_NAMED = r"(?P<value><M>) (?:is|denotes|be) the "
_PAIR = r"(?P<pair><SHAPE>|<M>|ij)"

ENGLISH = Language(
    letters="[a-z]",
    conjunction=r"and\b",
    before={
        Cue.DEFINE: r"""\b(?:let(?!'s| us| me)|defin(?:e|es|ed|ing)|denot(?:e|es|ed|ing)|put
            |(?<!can )(?<!may )(?<!re-)writ(?:e|ing)(?= <F>|~:?~<F>)|introduc(?:e|ing)|call
            |(?<!data )(?<!the )(?<!\ba )set(?:ting)?(?=~<F>)|abbreviat(?:e|ing))\b""",
        Cue.WHERE: r"\b(?:where|in which|here)\b|\bwith(?=~(?:<F>(?:,|,? and) )*<F>$)",
        Cue.ASSUME: r"""\b(?:assum(?:e|es|ed|ing|ption)|suppos(?:e|ing)|consider|fix|model
            (?:led)? as
            |^given|given that|take(?=~<F>)|choos(?:e|ing)|hypothesis)\b""",
        Cue.CONDITION: r"""\b(?:if|iff|when(?:ever)?|unless|provided|subject to|such that
            |s\.t|in case
            |constraints?|satisf(?:y|ies|ying)|requir(?:e|es|ing)|must|as long as
            |(?<!solve )(?<!solving )for(?=~<F>$)|for (?:all|any|every|each|some))\b""",
        Cue.HENCE: r"""\b(?:hence|thus|therefore|so|then|consequently|it follows|impl(?:y|ies|ying)
            |gives?|giving|yield(?:s|ing)?|leads? to|leading to|becomes?|results? in|arrive at
            |(?:we|one|to) (?:[a-z]+ ){0,2}(?:gets?|obtains?|finds?|have(?! used)|has|see|conclude)
            |(?:simplif|reduc)(?:y|e|ies|es) to|equivalent(?:ly| to)|which means|this means
            |(?:(?:re)?written|expressed) as|(?:reformulated|developed|transformed) into
            |that is|i\.e)\b""",
        Cue.RECALL: r"""\b(?:recall(?:ing)?|remember|by definition|(?:is|are) given by|we know
            |(?:well[ -]known|it is known)|(?:have used|using|use|uses)(?: the fact)?(?= that|~<F>)
            |states that|since|because)\b""",
        Cue.SUBSTITUTE: r"\b(?:substitut|plug|insert|replac|combining|putting .{1,40} together)",
        Cue.SET_ZERO: r"""\b(?:(?:set|sets|setting|equat(?:e|ing)|putting) .{0,90}?to~
            (?:zero|0|<M>)
            |vanish|first[ -]order condition|stationar(?:y point|ity)|critical point
            |(?:must|should|has to) (?:be|equal) zero|at the (?:optimum|minimum|maximum))""",
        Cue.SOLVE: r"\b(?:solv(?:e|es|ed|ing)|solution|rearrang|isolat(?:e|ing))",
        Cue.TRANSFORM: r"""\b(?:both sides|each side|multiplying|dividing|differentiating|squaring
            |integrating|exponentiating|transposing|summing|subtracting|adding
            |tak(?:e|ing) (?:the )?(?:natural )?(?:log|derivative|gradient|expect|trace
            |square root))""",
        Cue.EXPECTATION: r"\btak(?:e|ing) (?:the )?(?:expect|means?\b)",
        Cue.GOAL: r"""\b(?:(?<!to )(?<!can )(?<!may )(?<!results )(?:show|prove|verify|check) that
            |(?:will|shall|want to|need to|wish to|going to|remains to|aim to) (?:now )?
            (?:show|prove|verify|check)|^(?:show|prove|verify)(?=~<F>)|conjecture that|aim is
            |(?:I|we) claim|claim is|goal is|whether)\b""",
        Cue.DENIED: r"""\b(?:not (?:true|the case|follow|imply|mean|conclude|generally true)
            |(?:cannot|can't|don't|do not|never) (?:simply |just )?(?:write|say|conclude|have|claim)
            |wrong(?:ly)?|incorrect(?:ly)?|mistaken?(?:ly)?|erroneous(?:ly)?|fallacy|misconception
            |tempt(?:ing|ed)|(?:might|may) (?:naively )?(?:think|guess|hope)|false that
            |contradiction|common error)\b""",
        Cue.UPDATE: r"\b(?:updat(?:e|es|ed|ing)|iterat(?:e|es|ion)|(?:descent|gradient) step)\b",
        Cue.START: r"\b(?:initial(?:i[sz](?:e|es|ed|ing)|ly)|start(?:s|ing)? (?:from|at))\b",
        Cue.LIFTED: r"""\b(?:(?:drop(?:ping)?|relax(?:ing)?|remov(?:e|ing)|without)
            \s(?:[a-z]+ ){0,2}assum|no longer)""",
        Cue.APPROXIMATE: r"\b(?:approximat|roughly|to (?:first|second) order|taylor|asymptotic)",
        Cue.EXAMPLE: r"\b(?:for example|for instance|e\.g|as an example|special case)\b",
        Cue.EITHER: r"<F>,? or(?=~<F>$)",
        Cue.LOOSELY: r"""\b(?:(?:ignor|neglect|drop|omit|discard|absorb)(?:e?s?|p?ing|ting|p?ed)
            \s(?:[a-z-]+ ){0,3}(?:constants?|terms?|factors?)|up to (?:an? )?(?:[a-z]+ )?constant
            |to (?:first|second|leading) order|for (?:small|large|even|odd) <M>|broadcast(?:ing)?
            |by (?:symmetry|stationarity|periodicity)|(?:numerator|jacobian) layout|modulo
            |(?:twice|half(?: of)?|(?:square|cube|inverse|log|derivative) of)(?=~<F>$)
            |summation convention|in degrees|boolean algebra)""",
        Cue.MENTIONED: r"""\b(?:equality(?: holds)? (?:if and only if|iff?|(?:only )?when)|unless
            |test(?:ing|s)? whether|would (?:have|get|obtain))(?=~<F>$)""",
        Cue.OTHERWISE: r"""\b(?:otherwise|for general|in (?:the )?general|under the alternative
            |in the (?:other|opposite|remaining) case|if not)\b""",
    },
    after={
        Cue.LIMITED: r"""~,?~(?-i:for(?: all| any| every| each)?|if|when(?:ever)?|on
            |for (?:any |all )?(?:[a-z]+ )?(?:matri(?:x|ces)|vectors?))~<F>""",
        Cue.PARTICULAR: r"""~,?~(?-i:for) (?:some|odd|even|(?:at least |exactly |only )?one
            |an? (?:certain|particular)
            |the (?:correct|true|chosen|last|first|other|remaining))\b""",
        Cue.EITHER: r"~,?~(?-i:or~<F>|(?:if|when|with probability|otherwise)\b)",
        Cue.MENTIONED: r"\?",
        Cue.ABSURD: r"~,?~(?:which is )?(?:a contradiction|contradicting|which contradicts)\b",
        Cue.DEFINE: r"~,?~(?:which )?(?:is|are) (?:called|known as|termed)\b",
        Cue.DENIED: r"""~[.,]?~\(?(?:but |however, )?(?:which |this |that )?(?:[a-z]+ly )?
            (?:(?:is|are|would be) (?:[a-z]+ly |in general )?
                (?:wrong|false|incorrect|invalid|a (?:[a-z]+ )?(?:mistake|contradiction)
                |not (?:[a-z]+ly |always |in general )?(?:true|correct|valid|right))
            |(?:does|do|need|may|will) not (?:[a-z]+ly |always )?hold|doesn't hold|fails)\b""",
    },
    frames=(
        rf"{_SUBJECT},? (?:is{_TAKEN}|denotes|represents) (?P<description>{_DESCRIPTION})",
        rf"""{_SUBJECTS},? (?:are{_TAKEN}|(?:must |to )?be|denote|represent)
            \s(?P<description>{_DESCRIPTION})""",
        rf"{_SUBJECT} (?P<description>an? {_DESCRIPTION})",
        rf"{_SUBJECTS}, (?P<description>(?:all|both|each) {_DESCRIPTION})",
        rf"\b(?:write|writing) {_SUBJECT} for (?P<description>{_DESCRIPTION})",
        rf"{_SUBJECT} (?P<description>(?:has{_HAD}|follows(?= an? )))\b",
        rf"{_SUBJECTS} (?P<description>have{_HAD})\b",
        rf"(?<![a-z-])(?P<description>(?:{_MODIFIER},? ){{0,5}}{_NOUN}) {_SUBJECT}",
        rf"(?<![a-z-])(?P<description>(?:{_MODIFIER},? ){{0,5}}{_NOUNS}) (?P<subjects><S>)",
        rf"\b(?P<description>any (?:{_MODIFIER},? ){{0,4}}matri(?:x|ces)) {_SUBJECT}",
        rf"(?P<description><N>~-~vector|scalar [a-z]+s) {_SUBJECT}",
    ),
    part_of=r"""\b(?:of|in|on|to|by|over|between|from)
        \s(?:(?:the|an?) (?:[a-z-]+ ){0,2}(?:matrix|vector|variable) )?$
        |\b(?:product|sum|difference) of <M> and $""",
    aside=r""".*\b(?:functions?|maps?|mapping|operator)$|\b(?:non-?(?!negative|singular|zero
            |random)|block[ -]|cross-|anti-(?!symm))[a-z]+""",
    denial=r"""\b(?:not|no|never|neither|nor|n't|nearly|almost|approximately|conditionally|linearly
        |drop(?:ping)?|relax(?:ing)?|without the
        |pairwise|rarely|necessarily|whether|only|usually|often|either)\b""",
    traits=(
        (r"(<SHAPE>)(?=.*(?:matri|vector|$))", g.SHAPED),
        (r"(<N>)~-~(?:dim\S*(?!.*(?:matri|space|row))|vector)", g.OF_LENGTH),
        (r"\brow vectors?$", g.ROW_VECTOR),
        (r"(?<!row )(?:\b|eigen)vectors?$", g.VECTOR),
        (r"\bmatri(?:x|ces)$", g.MATRIX),
        (r"\b(?:any|arbitrary|general)\b.*matri(?:x|ces)$", g.GENERAL),
        (r"\bsquare\b(?=.*matri)|(?<!the )(?<!a )\bsquare$", g.SQUARE),
        (
            r"""\b(?:scalars?|real numbers?|reals|real constants?)$|^(?:both |all )?real$
            |^scalar \w+s$""",
            g.SCALAR,
        ),
        (r"\b(?:constants?|fixed|deterministic|non-?random)(?! point| effect| term)\b", g.CONSTANT),
        (r"(?<![a-z-])random\b(?! sample| walk)", g.RANDOM),
        (r"(?<!skew[ -])(?<![a-z-])symmetric\b(?=.*(?:matri|definite)|$| and|,)", g.SYMMETRIC),
        (r"(?<!cross )\b(?:covariance|correlation|gram) matri(?:x|ces)$", g.COVARIANCE_MATRIX),
        (r"\b(?:skew|anti)[ -]?symmetric\b", g.SKEW_SYMMETRIC),
        (r"\b(?:invertible|non-?singular)\b(?=.*matri|$| and|,)", g.INVERTIBLE),
        (
            r"\b(?:orthogonal|orthonormal)(?= matri|$)|\b(?:rotation|permutation) matrix$",
            g.ORTHOGONAL,
        ),
        (r"\borthonormal columns$", g.ORTHONORMAL_COLUMNS),
        (r"\borthonormal rows$", g.ORTHONORMAL_ROWS),
        (r"\borthogonal project(?:or|ion matrix)$", g.PROJECTION),
        (r"(?<!the )(?<![a-z-])diagonal\b(?=.*matri|$| and|,)|\bdiagonal matrix$", g.DIAGONAL),
        (r"\bidempotent\b", g.IDEMPOTENT),
        (r"\bpositive[ -]definite\b(?! kernel| function)|\bs?pd\b", g.POSITIVE_DEFINITE),
        (
            r"\b(?:positive[ -]semi[ -]?|non-?negative )definite\b(?! kernel)|\bpsd\b",
            g.SEMIDEFINITE,
        ),
        (r"\bfull[ -]column[ -]rank\b", g.FULL_COLUMN_RANK),
        (r"\bfull[ -]row[ -]rank\b", g.FULL_ROW_RANK),
        (r"\bidentity matrix$", g.IDENTITY),
        (r"\b(?:all[ -])?ones?[ -]vector$", g.ONES),
        (r"\bunit[ -](?:length |norm )?vectors?$", g.UNIT_VECTOR),
        (
            r"\bpositive\b(?: real)?(?: (?:number|constant|scalar|integer|random variable)s?)?$",
            g.POSITIVE,
        ),
        (r"\bnon-?negative\b(?: real)?(?: (?:number|constant|scalar|integer)s?)?$", g.NON_NEGATIVE),
        (r"\b(?:positive integers?|natural numbers?)$", g.NATURAL),
        (r"\bi\.?i\.?d\b|\bindependent(?:ly)?(?: and|,)? identical", g.IID),
        (r"\bindependent\b(?! variable)|\bi\.?i\.?d\b", g.INDEPENDENT),
        (r"\buncorrelated\b", g.UNCORRELATED),
        (r"\b(?:zero[ -]mean|mean[ -]zero)\b|\bcent(?:e?red) random", g.ZERO_MEAN),
        (r"\bunit[ -]variance\b", g.UNIT_VARIANCE),
        (
            r"""\b(?:(?:weighted|geometric|harmonic|trimmed|moving|running) (?:mean|average)
            |median|complement|conjugate|tanh|hyperbolic|relu|activation)\b""",
            g.UNUSUAL,
        ),
    ),
    tails=(
        (r" of (?:all )?ones\b", g.ONES),
        (r"(?:(?<=function)|(?<=functions)) of (<M>)", g.VARYING),
        (r" (?:of|with) (?:size|shape|dimensions?|order) (<SHAPE>)", g.SHAPED),
        (r"(?:(?<=vector)|(?<=vectors)) of (?:length|size|dimension) (<N>)", g.OF_LENGTH),
        (r" in (<F>)", g.MEMBER),
        (r" (?:of|with) full column rank", g.FULL_COLUMN_RANK),
        (r" (?:of|with) full row rank", g.FULL_ROW_RANK),
        (r" with orthonormal columns", g.ORTHONORMAL_COLUMNS),
        (r" with orthonormal rows", g.ORTHONORMAL_ROWS),
        (r" with (?:mutually )?independent (?:entries|components|elements)", g.INDEPENDENT_ENTRIES),
        (r"(?<=independent) of (?:each other|one another)", g.INDEPENDENT),
        (
            r"(?:(?<=independent)|(?:,| and|, and) independent) (?:of|from) (<M>)(?! given)",
            g.INDEPENDENT_OF,
        ),
        (rf"{_HAVING}(?:zero (?:mean|expectation))", g.ZERO_MEAN),
        (rf"{_HAVING}unit variance", g.UNIT_VARIANCE),
        (rf"{_HAVING}(?:mean(?: vector)?|expectation|expected value) (?:of )?{_VALUE}", g.MEAN),
        (rf"{_HAVING}variance (?:of )?{_VALUE}", g.VARIANCE),
        (rf"{_HAVING}standard deviation (?:of )?{_VALUE}", g.DEVIATION),
        (rf"{_HAVING}covariance(?: matrix)? {_VALUE}", g.COVARIANCE),
        # These take back the whole description.
        (
            r"(?:(?<=constant)|(?<=fixed)) (?:in|with respect to|w\.r\.t|across|over|on|at|by)\b",
            g.NOTHING,
        ),
        (
            r"(?:(?<=orthogonal) to|(?<=symmetric) (?:in|about|around)|(?<=diagonal) of)\b",
            g.NOTHING,
        ),
        (
            r"""(?<=independent) (?:of|from)\b|,? (?:given|conditional(?:ly)? on
            |if and only if|iff)\b""",
            g.NOTHING,
        ),
    ),
    values=(
        (rf"the {_PAIR}{_ORDINAL}~{_ENTRY}{_OF}{_IS}", g.ENTRY),
        (rf"the {_ENTRY} in row (?P<i><M>),? (?:and )?column (?P<j><M>){_OF}{_IS}", g.ENTRY),
        (rf"(?P<subject><M>)[^.]{{0,60}}?\b(?:whose|its) {_PAIR}{_ORDINAL}~{_ENTRY}{_IS}", g.ENTRY),
        (rf"{_NAMED}{_PAIR}{_ORDINAL}~{_ENTRY}{_OF}", g.ENTRY),
        (rf"{_NAMED}(?P<i><M>){_ORDINAL}~diagonal {_ENTRY}{_OF}", g.DIAGONAL_ENTRY),
        (rf"{_NAMED}(?P<i><M>){_ORDINAL}~row{_OF}", g.ROW),
        (rf"{_NAMED}(?P<i><M>){_ORDINAL}~column{_OF}", g.COLUMN),
        (rf"the (?P<i><M>){_ORDINAL}~row{_OF}{_IS}", g.ROW),
        (rf"the (?P<i><M>){_ORDINAL}~column{_OF}{_IS}", g.COLUMN),
        (rf"the (?:mean|expectation|expected value){_OF}{_IS}", g.MEAN_OF),
        (rf"the variance{_OF}{_IS}", g.VARIANCE_OF),
        (rf"the covariance(?: matrix)?{_OF}{_IS}", g.COVARIANCE_OF),
        (rf"{_NAMED}(?:expectation|expected value){_OF}(?! given| and)", g.MEAN_OF),
        (rf"{_NAMED}covariance matrix{_OF}(?! given| and)", g.COVARIANCE_OF),
    ),
    random=r"""\b(?:random|gaussian|normal(?:ly)?|distributed|i\.?i\.?d|independent|noise
            |errors?|ha(?:s|ve)
        |follows?)\b(?!.*(?:data|sample|densit|distribution|pdf|kernel|prior))""",
)
