"""Cues in English."""

from symcheck.notes.prose.english_grammar import GRAMMAR
from symcheck.notes.prose.language import Cue, Language

_ORDER = r"(?<![a-z,] )"  # the next word is the first of its sentence or item
_EQUATION = r"(?:the|an?|this|each) <W>{0,3}?(?:equation|system|inequality|ode|ivp)s?"
_SOUGHT = r".*\b(?:(?:such|so) that|satisf|for which|where|with|if\b|solution|root).*(?=<F>$)"
_REACH = "<W>{0,2}(?:gets?|obtains?|finds?|have(?! used)|has|see|conclude)"
_ARE = "are(?: given by| therefore| thus| then)?(?=~:?~<F>)"
_SMALL_PART = "<W>{0,3}(?:constant|term|factor)s?"
_EACH_ROW = "(?:to|from|across|over) (?:each|every|all)(?: of)?(?: the)? (?:row|column)s?"
_ASSUMPTION = r"<W>{0,2}(?:assum\w*|symmetry|independence|positivity|invertibility)"
_ASSUMED = "(?:symmetric|independent|invertible|positive|diagonal|orthogonal)"

ENGLISH = Language(
    conjunction="and",
    before={
        Cue.DEFINE: r"""let(?!'s| us| me)|defin(?:e|es|ed|ing)|denot(?:e|es|ed|ing)|put
            |(?<!can )(?<!may )(?<!re-)writ(?:e|ing)(?= <F>|~:?~<F>)|introduc(?:e|ing)|call
            |(?<!data )(?<!the )(?<!\ba )set(?:ting)?(?=~<F>)|abbreviat(?:e|ing)""",
        Cue.WHERE: r"where|in which|here|(?<!now )(?<!time )with(?=~(?:<F>(?:,|,? and) )*<F>$)",
        Cue.ASSUME: r"""assum(?:e|es|ed|ing|ption)|suppos(?:e|ing)|consider|fix|model(?:led)? as
            |^given|given that|take(?=~<F>)|choos(?:e|ing)|hypothesis""",
        Cue.CONDITION: r"""iff?|when(?:ever)?|unless|provided|subject to|such that|s\.t|in case
            |constraints?|satisf(?:y|ies|ying)|requir(?:e|es|ing)|must|as long as
            |(?<!solve )(?<!solving )for(?=~<F>$)|for (?:all|any|every|each|some)""",
        Cue.HENCE: rf"""hence|thus|therefore|so|then|consequently|it follows|impl(?:y|ies|ying)
            |gives?|giving|yield(?:s|ing)?|lead(?:s|ing)? to|becomes?|results? in|arrive at
            |we {_REACH}|one {_REACH}|to {_REACH}
            |simplif(?:y|ies) to|reduces? to|equivalent(?:ly| to)|(?:which|this) means
            |(?:re)?written as|expressed as|(?:reformulated|developed|transformed) into
            |that is|i\.e""",
        Cue.RECALL: r"""recall(?:ing)?|remember|by definition|(?:is|are) given by|we know
            |well[ -]known|it is known|have used(?: the fact)?(?= that|~<F>)
            |us(?:ing|es?)(?: the fact)?(?= that|~<F>)|states that|since|because""",
        Cue.SUBSTITUTE: r"""substitut\w*|plug\w*|insert\w*|replac\w*|combining
            |putting .{1,40} together""",
        Cue.SET_ZERO: r"""set(?:s|ting)? .{0,90}?to~(?:zero|0|<M>)
            |equat(?:e|ing) .{0,90}?to~(?:zero|0|<M>)|putting .{0,90}?to~(?:zero|0|<M>)
            |vanish\w*|first[ -]order conditions?|stationar(?:y points?|ity)|critical points?
            |(?:must|should|has to) (?:be|equal) zero|at the (?:optimum|minimum|maximum)""",
        Cue.SOLVE: r"solv(?:e|es|ed|ing)|solutions?|rearrang\w*|isolat(?:e|ing)",
        Cue.TASK: rf"""{_ORDER}solve(?! (?:this|it|these)\b)
            |solv(?:e|es|ing)(?: (?:{_EQUATION}|the following)~:?)?(?=~<F>$)
            |{_ORDER}simplify(?! (?:this|it|to)\b)|{_ORDER}factori[sz]e|{_ORDER}sketch
            |{_ORDER}find {_SOUGHT}
            |{_ORDER}determine {_SOUGHT}
            |for (?:what|which) values?|consider {_EQUATION}|given {_EQUATION}
            |solutions? (?:of|to)(?: {_EQUATION})?~:?(?=~<F>$)|roots? of(?: {_EQUATION})?(?=~<F>$)
            |meets? (?:where|when)|intersects? (?:where|when)|cross(?:es)? (?:where|when)
            |occurs? (?:where|when)|roots {_ARE}|solutions {_ARE}|zeros {_ARE}
            |eigenvalues {_ARE}""",
        Cue.TRANSFORM: r"""both sides|each side|multiplying|dividing|differentiating|squaring
            |integrating|exponentiating|transposing|summing|subtracting|adding
            |tak(?:e|ing) (?:the )?(?:natural )?(?:log|derivative|gradient|expect|trace
            |square root)\w*""",
        Cue.EXPECTATION: r"tak(?:e|ing) (?:the )?(?:expect\w*|means?)",
        Cue.GOAL: r"""(?<!to )(?<!can )(?<!may )(?<!results )(?:show|prove|verify|check) that
            |(?:will|shall|(?:want|need|wish|going|remains|aim) to) (?:now )?show
            |(?:will|shall|(?:want|need|wish|going|remains|aim) to) (?:now )?prove
            |(?:will|shall|(?:want|need|wish|going|remains|aim) to) (?:now )?verify
            |(?:will|shall|(?:want|need|wish|going|remains|aim) to) (?:now )?check
            |^show(?=~<F>)|^prove(?=~<F>)|^verify(?=~<F>)|conjecture that|aim is
            |(?:i|we) claim|claim is|goal is|whether""",
        Cue.DENIED: r"""not (?:true|the case|follow|imply|mean|conclude|generally true)
            |(?:can|do )not (?:simply |just )?(?:write|say|conclude|have|claim)
            |(?:ca|do)n't (?:simply |just )?(?:write|say|conclude|have|claim)
            |never (?:simply |just )?(?:write|say|conclude|have|claim)
            |wrong(?:ly)?|incorrect(?:ly)?|mistaken?(?:ly)?|erroneous(?:ly)?|fallacy|misconception
            |tempt(?:ing|ed)|might (?:naively )?(?:think|guess|hope)
            |may (?:naively )?(?:think|guess|hope)|false that|contradiction|common error""",
        Cue.UPDATE: r"updat(?:e|es|ed|ing)|iterat(?:e|es|ion)|(?:descent|gradient) step",
        Cue.START: r"initial(?:i[sz](?:e|es|ed|ing)|ly)|start(?:s|ing)? (?:from|at)",
        Cue.LIFTED: rf"""drop(?:ping)? {_ASSUMPTION}|relax(?:ing)? {_ASSUMPTION}
            |remov(?:e|ing) {_ASSUMPTION}|without {_ASSUMPTION}
            |no longer|(?:it|they|these) (?:is|are|need) not (?:be |necessarily )?{_ASSUMED}""",
        Cue.APPROXIMATE: r"approximat\w*|roughly|to (?:first|second) order|taylor|asymptotic\w*",
        Cue.EXAMPLE: r"for example|for instance|e\.g|as an example|special case",
        Cue.NEW_CASE: rf"""{_ORDER}case (?:\(?(?:\d+|[ivx]+|a|<M>)\)?~[:.,(-]|\d|of)
            |{_ORDER}example(?: \d|~:)|{_ORDER}(?:in|for) the (?:second|third|other|next) case
            |^now,? (?:we |let us |let's )?(?:consider|suppose|try|look at|turn to)
            |^now,? (?:let|take|if|for) <F>|^(?:we |let us |let's )now (?:consider|try|turn to)
            |^next,? (?:we |let us |let's )?(?:consider|suppose|try|let|take)
            |^(?:consider|suppose|assume|let|take) now|^(?:consider|suppose|let|take|if) instead
            |another (?:example|case)|(?:second|third|final|further|next) example
            |^similarly,? (?:for|if|when|with)|^likewise,? (?:for|if|when|with)
            |^on the other hand,? (?:for|if|when|with)|^conversely,? (?:if|suppose|let)
            |^this time|now,? with
            |^what if|^what about""",
        Cue.EITHER: r"<F>,? or(?=~<F>$)",
        Cue.LOOSELY: rf"""ignor(?:es?|ing|ed) {_SMALL_PART}|neglect(?:s|ing|ed)? {_SMALL_PART}
            |drop(?:s|ping|ped)? {_SMALL_PART}|omit(?:s|ting|ted)? {_SMALL_PART}
            |discard(?:s|ing|ed)? {_SMALL_PART}|absorb(?:s|ing|ed)? {_SMALL_PART}
            |up to (?:an? )?<W>?constants?|to (?:first|second|leading) order
            |for (?:small|large|even|odd) <M>|by (?:symmetry|stationarity|periodicity)
            |<M> is (?:an? )?(?:odd|even|periodic|stationary|anti-?symmetric)|anti-?commut\w*
            |either sign|row[ -](?:operation|reduc)\w*|echelon
            |(?:numerator|jacobian) layout|twice(?=~<F>$)|half(?: of)?(?=~<F>$)
            |(?:square|cube|inverse|log|derivative) of(?=~<F>$)|summation convention|in degrees
            |boolean (?:algebra|arithmetic)|modul(?:o|ar arithmetic)|mod(?=~(?:<M>|\d))
            |in binary(?! [a-z]{{7}})|binary (?:arithmetic|addition|notation|numbers)|in octal
            |hexadecimal|in base[ -](?:\d+|<M>|two)|two's complement|finite field|characteristic 2
            |xor|nim[ -]sums?|(?:single|double) precision|up to (?:scale|scaling|sign)
            |floating[ -]point arithmetic|integer division|tropical|max-plus|min-plus
            |broadcast\w*|add(?:s|ed|ing)? .{{0,30}}?{_EACH_ROW}
            |subtract(?:s|ed|ing)? .{{0,30}}?{_EACH_ROW}|concatenat\w*
            |vectors are (?:rows|row vectors)|abus(?:e of|ing) notation""",
        Cue.MENTIONED: r"""true or false|which of (?:the following|these)|multiple[ -]choice
            |(?:find|spot|where is) the (?:mistake|error|bug|flaw)s?|what is wrong
            |equality(?: holds)? (?:if and only if|iff?|(?:only )?when)(?=~<F>$)
            |unless(?=~<F>$)|test(?:ing|s)? whether(?=~<F>$)|would (?:have|get|obtain)(?=~<F>$)""",
        Cue.OTHERWISE: r"""otherwise|for general|in (?:the )?general|under the alternative
            |in the (?:other|opposite|remaining) case|if not""",
    },
    after={
        Cue.LIMITED: r"""~,?~(?:for(?: all| any| every| each)?|if|when(?:ever)?|on
            |for (?:any |all )?<W>?(?:matri(?:x|ces)|vectors?))~<F>""",
        Cue.PARTICULAR: r"""~,?~for (?:some|odd|even|(?:at least |exactly |only )?one
            |an? (?:certain|particular)
            |the (?:correct|true|chosen|last|first|other|remaining))""",
        Cue.EITHER: r"~,?~(?:or~<F>|if|when|with probability|otherwise)",
        Cue.MENTIONED: r"\?",
        Cue.ABSURD: r"~,?~(?:which is |which )?(?:a )?contradict(?:ion|ing|s)",
        Cue.DEFINE: r"~,?~(?:which )?(?:is|are) (?:called|known as|termed)",
        Cue.TASK: r"""~ha(?:s|ve) <W>{0,3}solutions?|~ha(?:s|ve) <W>{0,3}roots?""",
        Cue.LOOSELY: rf"""~,?~\(?mod(?:ulo)?|~,?~\(?in (?:binary|octal|hexadecimal|base)
            |~,?~where we <W>?(?:drop|ignor|omit|neglect|absorb)\w* {_SMALL_PART}
            |~,?~up to (?:an? )?<W>?(?:scale|scaling|sign|constants?)|~,?~after [^.]*\brows?
            |[^.]*broadcast\w*|[^.]*concatenat\w*|[^.]*added {_EACH_ROW}""",
        Cue.DENIED: r"""~[.,]?~\(?(?:but |however, )?(?:which |this |that )?(?:[a-z]+ly )?
            (?:(?:is|are|would be) (?:[a-z]+ly |in general )?
                (?:wrong|false|incorrect|invalid|a <W>?(?:mistake|contradiction)
                |not (?:[a-z]+ly |always |in general )?(?:true|correct|valid|right))
            |(?:does|do|need|may|will) not (?:[a-z]+ly |always )?hold|doesn't hold|fails)""",
    },
    grammar=GRAMMAR,
)
