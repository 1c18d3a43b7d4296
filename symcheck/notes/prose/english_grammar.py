"""How English describes a subject."""

from symcheck.notes.prose import givens as g
from symcheck.notes.prose.language import Grammar
from symcheck.notes.prose.patterns import Phrases
from symcheck.notes.prose.vocabulary import Entry, Kind, Vocabulary

_ADJECTIVE, _NOUN, _EITHER = Kind.ADJECTIVE, Kind.NOUN, Kind.ADJECTIVE_OR_NOUN

_GRAMMATICAL: tuple[Entry, ...] = (
    (Kind.A, "a, an, some, each, every, two, three, another"),
    (Kind.A, "any", g.GENERAL),
    (Kind.THE, "the, this, these, those, our, its, their, your, the following"),
    (Kind.COPULA, "is, are, be, to be, must, will, remain, being, assumed, taken to be"),
    (Kind.COPULA, "known to be, chosen to be, held, kept, treated as, treated like"),
    (Kind.COPULA, "is then, is thus, is therefore, are then, are thus, are therefore"),
    (Kind.NAMING, "denote, represent, stand for"),
    (Kind.MAYBE, "may, might, can, could, can take, may take, can have, may have, allowed"),
    (Kind.MAYBE, "possibly, perhaps, potentially"),
    (Kind.NOT, "not, no longer, never, neither, nor, isn't, aren't, cannot, fail"),
    (Kind.NOT, "need not, needn't, need no longer"),
    (Kind.NOT, "does not have, do not have, does not need, do not need"),
    (Kind.NON, "non"),
    (Kind.AND, "and, and thus, and hence, and therefore"),
    (Kind.BUT, "but"),
    (Kind.OR, "or"),
    (Kind.PREPOSITION, "of, in, on, at, to, from, by, over, between, into, under, about, than"),
    (Kind.PREPOSITION, "after, inside, across, upon, near, along"),
    (Kind.WITH, "with, for"),
    (Kind.VERB, "given, shown, found, written, drawn, taken, chosen, set, seen, said, made, built"),
    (
        Kind.STOP,
        """that, which, whose, where, as, such, so, if, iff, when, whenever, while, then, has,
        have, since, because, we, it, they, you, there, let, suppose, assume, consider, take,
        hence, thus, therefore, times, plus, minus, case, here, how, what, i.e., e.g.,
        in general, in addition, in particular, in fact, of course, by assumption,
        by construction, by definition, using, given a, given the, given two, does, do, means,
        the value of, for example, for instance, for simplicity, in this case, in other words,
        assuming, supposing, letting, provided, recall, note, say, choose, pick, fix, make,
        allow, however, moreover, furthermore, further, finally, similarly, likewise,
        consequently, conversely, instead, although, though, whereas, yet, once, why, implies,
        shows, without loss of generality""",
    ),
)

# Words that change nothing about the others, and on which no step rests.
_HARMLESS: tuple[Entry, ...] = (
    (
        _ADJECTIVE,
        """also, again, now, just, still, both, all, always, simply, clearly, obviously, indeed,
        actually, already, implicitly, itself, necessarily, strictly, mutually, statistically,
        jointly, known, unknown, true, new, old, same, different, certain, particular, suitable,
        appropriate, unique, single, corresponding, associated, resulting, original, initial,
        final, current, next, previous, first, second, last, observed, unobserved, hidden,
        latent, learned, learnable, trainable, estimated, predicted, free, finite, continuous,
        discrete, differentiable, smooth, integrable, measurable, well defined, nonzero,
        non zero, compatible, conformable, dense, univariate, multivariate, dimensional, valued,
        important, available, possible, usual""",
    ),
    (
        _ADJECTIVE,
        """bias, input, output, data, design, feature, target, response, label, state, control,
        residual, sample, training, test, system, cost, loss, gain, position, velocity,
        direction, column, coordinate, regression, predictor, covariate, fixed effect,
        random effect, tuning, scale, scaling, regularization, regularisation, penalty,
        embedding, population, prior, posterior, hyper, degree, gravitational, lipschitz,
        proportionality, integration, time""",
    ),
    (
        _EITHER,
        """value, hyperparameter, quantity, coefficient, factor, weight, observation,
        measurement, model, intercept, effect, learning rate, rate, step size, threshold,
        tolerance, size, length, dimension, index, variance, point, independent variable,
        dependent variable, normalising constant, normalizing constant, normalisation constant,
        normalization constant""",
    ),
    (_EITHER, "variable, number, parameter, noise, error", g.THING),
)

_KINDS: tuple[Entry, ...] = (
    (_NOUN, "matrix, matrices", g.MATRIX),
    (_NOUN, "vector, mean vector, gradient vector", g.VECTOR),
    (_NOUN, "row vector", g.ROW_VECTOR),
    (_NOUN, "function, map, mapping", g.FUNCTION),
    (_ADJECTIVE, "square", g.SQUARE),
    (_EITHER, "scalar, real number, reals", g.SCALAR),
    (_NOUN, "any real number, arbitrary real number", g.SCALAR, g.UNUSUAL),
    (_NOUN, "real constant", g.SCALAR, g.CONSTANT),
    (_ADJECTIVE, "real", g.REAL),
    (_ADJECTIVE, "complex", g.COMPLEX),
    (_NOUN, "complex number", g.COMPLEX),
    (_ADJECTIVE, "imaginary, purely imaginary", g.COMPLEX, g.UNCLEAR),
    (_EITHER, "hermitian, skew hermitian, unitary", g.SQUARE, g.COMPLEX, g.UNCLEAR),
    (_NOUN, "hermitian operator, unitary operator", g.SQUARE, g.COMPLEX, g.UNCLEAR),
    (_ADJECTIVE, "self adjoint", g.SQUARE, g.UNCLEAR),
    (_ADJECTIVE, "arbitrary, general", g.GENERAL),
    (_ADJECTIVE, "random", g.RANDOM),
    (_NOUN, "random variable, random quantity, random noise, random error", g.RANDOM),
    (_NOUN, "quaternion, operator, group element, endomorphism", g.NONCOMMUTING, g.UNCLEAR),
    (_NOUN, "eigenvector", g.VECTOR, g.UNCLEAR),
)

_PROPERTIES: tuple[Entry, ...] = (
    (_EITHER, "constant", g.CONSTANT),
    (_ADJECTIVE, "fixed, deterministic, non random, nonrandom", g.CONSTANT),
    (_ADJECTIVE, "positive", g.POSITIVE),
    (_ADJECTIVE, "non negative, nonnegative", g.NON_NEGATIVE),
    (_NOUN, "positive integer", g.NATURAL, g.POSITIVE),
    (_NOUN, "natural number", g.NATURAL),
    (_NOUN, "integer", g.INTEGER),
    (_ADJECTIVE, "symmetric, symmetrical", g.SYMMETRIC),
    (_ADJECTIVE, "skew symmetric, anti symmetric, antisymmetric", g.SKEW_SYMMETRIC),
    (_ADJECTIVE, "invertible, non singular, nonsingular", g.INVERTIBLE),
    (_ADJECTIVE, "orthogonal, orthonormal", g.ORTHOGONAL),
    (_ADJECTIVE, "diagonal", g.DIAGONAL),
    (_ADJECTIVE, "idempotent", g.IDEMPOTENT),
    (_ADJECTIVE, "positive definite, spd, pd", g.POSITIVE_DEFINITE),
    (
        _ADJECTIVE,
        "positive semidefinite, positive semi definite, non negative definite, psd",
        g.SEMIDEFINITE,
    ),
    (_ADJECTIVE, "full column rank", g.FULL_COLUMN_RANK),
    (_ADJECTIVE, "full row rank", g.FULL_ROW_RANK),
    (
        _NOUN,
        """covariance matrix, covariance matrices, variance covariance matrix,
        correlation matrix, gram matrix""",
        g.MATRIX,
        g.COVARIANCE_MATRIX,
    ),
    (_NOUN, "rotation matrix, permutation matrix", g.MATRIX, g.ORTHOGONAL, g.UNCLEAR),
    (_NOUN, "orthogonal projection matrix, orthogonal projector", g.MATRIX, g.PROJECTION),
    (_NOUN, "identity matrix", g.MATRIX, g.IDENTITY),
    (_NOUN, "ones vector, all ones vector, all one vector", g.VECTOR, g.ONES),
    (_NOUN, "unit vector, unit length vector, unit norm vector", g.VECTOR, g.UNIT_VECTOR),
    (_ADJECTIVE, "one hot, one hot encoded", g.ONE_HOT),
    (_NOUN, "one hot label, one hot target, one hot encoded label, probability vector", g.ONE_HOT),
    (_ADJECTIVE, "independent, independently distributed", g.INDEPENDENT),
    (
        _ADJECTIVE,
        """iid, i.i.d, i.i.d., independent and identically distributed,
        independent identically distributed, independently and identically distributed""",
        g.IID,
        g.INDEPENDENT,
    ),
    (_ADJECTIVE, "uncorrelated", g.UNCORRELATED),
    (_ADJECTIVE, "zero mean, mean zero", g.ZERO_MEAN),
    (_NOUN, "centred random variable, centered random variable", g.RANDOM, g.ZERO_MEAN),
    (_NOUN, "independent sample", g.INDEPENDENT),
    (_ADJECTIVE, "unit variance", g.UNIT_VARIANCE),
)

_CAUTIONS: tuple[Entry, ...] = (
    (_NOUN, "dependent constant", g.WITHDRAWN),
    (_ADJECTIVE, "negative", g.WITHDRAWN, g.NEGATIVE),
    (
        _ADJECTIVE,
        """dependent, correlated, singular, asymmetric, unsymmetric, nonsymmetric, indefinite,
        rank deficient, negative definite, negative semidefinite, negative semi definite,
        signed, either sign, any sign""",
        g.WITHDRAWN,
    ),
    (
        _EITHER,
        """weighted mean, weighted average, geometric mean, harmonic mean, trimmed mean,
        moving average, running mean, running average, median, complement, conjugate,
        complex conjugate, tanh, hyperbolic, relu, activation""",
        g.UNUSUAL,
    ),
    # Known to say more than any given can, and to take nothing from the words beside them.
    (
        _ADJECTIVE,
        """triangular, upper triangular, lower triangular, stochastic, nilpotent, toeplitz,
        binary, full rank, low rank, sparse, linearly independent, linearly dependent,
        gaussian, normal, standard normal, normally distributed, normalised, normalized,
        centred, centered, standardised, standardized, bounded, increasing, decreasing, convex,
        concave, small, large, zero, unit, optimal, stationary, unbiased, uniformly, bernoulli,
        poisson, projection, rotation, transition, indicator""",
        g.UNCLEAR,
    ),
    (_EITHER, "eigenvalue, singular value, singular vector, fixed point", g.UNCLEAR),
    (
        _NOUN,
        """solution, root, minimiser, minimizer, maximiser, maximizer, minimum, maximum,
        optimum, inverse, transpose, sum, product, difference, ratio, average, identity""",
        g.RELATED,
    ),
)

_LAW = "(?:following|that follows|from|drawn from|(?<=follows)) an? <W>{1,3}distribution"
_HAVING = """~,?~(?:each |both |all )?(?:with|having|of|and|,)?~(?:an? |the )?
    (?:(?:un)?known |common |finite |constant )?"""
_WITH = "(?: of| with| and)? "
_VALUE = r"(<M>|\d+(?:\.\d+)?\b|zero|one)"
_VARIABLES = r"""(?:both |only )?((?:(?:the |a )<W>{1,2})?(?:<M>|<SHAPE>|time)
    (?:(?:,|,? and)(?: on| of)? (?:the <W>{1,2})?(?:<M>|<SHAPE>|time)
    (?! (?:is|are|be|an?|has|depends?|varies)\b))*)"""
_THAT = "(?:,? (?:that|which|and))?(?: (?:also|may|can|will|itself|now|still|is assumed to))?"
_DEFINED = "(?: (?:is|are|be) (?:implicitly )?(?:defined|given|regarded|viewed)(?: implicitly)?)?"
_ASSERTING = r"""(?:assum\w+|suppos\w+|such|so|given|provided|not(?:e|ice|ing)|observe|recall|know
    |fact|see|follows|means|implies|shows?|shown|find|have|conclude|ensures|us(?:e|ed|ing)|and|now
    |also|further)"""
_ORDINAL = r"~-?~(?:th)?"
_ENTRY = "(?:entry|element|component|coordinate)"
_IS = r"~(?:is given by|is equal to|is|equals)(?: [a-z ]{1,60}:|:)?~(?P<value><F>)"
_OF = r" of (?:the )?(?:(?:random )?(?:matrix|vector|variable) )?(?P<subject><M>)"
# Not the second of "a and b are the entries of u and v".
_NAMED = r"(?!(?<=<M> and )[^,.]* of <M> and <M>)(?P<value><M>) (?:is|denotes|be) the "
_PAIR = r"(?P<pair><SHAPE>|<M>|ij)"
_NO_NAME = r"(?!~<M>)"
_DRAWN = r"""(?P<subject><M>(?:~,~<M>){0,8}(?:~,?~and <M>)?) (?:is|are|be|follows?|ha(?:s|ve))
    \s(?:an? )?(?P<apart>(?:iid|i\.i\.d\.?|independent(?: and identically distributed)?
    |random sample),? )?(?:(?:drawn|sampled|samples?|draws) )?
    (?:from |distributed as )?(?:an? |the )?"""
_IS_ONE = "(?P<subject><M>) (?:is|be) (?:an|the)"
_BELONGING = "(?:with|for|corresponding to|associated with)(?: the)?(?: corresponding| associated)?"
_VARIATE = "(?: distribution| distributed|(?: random)? variables?)?"
_A, _B = (rf"(?P<{name}><M>|\d+(?:\.\d+)?\b|zero|one)" for name in "ab")
_IN_BRACKETS = rf"~\({_A}\){_VARIATE}"

GRAMMAR = Grammar(
    letters="[a-z]",
    vocabulary=Vocabulary(
        # Brackets that hold only words are read as if they were not there.
        token=r"(?:[ -]|\((?=[a-z -]+\) [a-z])|(?<=[a-z])\)(?= [a-z]))*([a-z]+|\S)",
        entries=(*_GRAMMATICAL, *_HARMLESS, *_KINDS, *_PROPERTIES, *_CAUTIONS),
        sizes=(
            (r"<SHAPE>(?!~-?th)(?:-dimensional)?", g.SHAPED),
            (r"<N>~-~(?:dimensional|dim\b\.?|(?=vector))", g.OF_LENGTH),
        ),
        endings=("s",),
        verb_endings=("ed", "ing"),
    ),
    subjects=r"<M>(?:~,~<M>){0,8}(?:~,?~and (?:the [a-z]+ )?<M>){0,3}",
    several="(?<=s )",
    quantifier=r"\b(?:for|with) (?:(?:all|any|every|each|some) )?<W>{1,3}$",
    denial=r"""(?:\b(?:not?|never|drop\w*|relax\w*|remov\w+|without)|n't)
        \s(?!loss|hard|difficult|doubt)(?:longer )?
        (?:(?!(?:if|since|because|when|where|as|and|but|so|then|only)\b)[a-z]+ ){0,4}$""",
    doubt=r"""\b(?:only (?:if|when)|iff|either|unless|allow\w*|(?:check|determine|test|see) if
        |to (?:ensure|demonstrate) that)[^,;:]{0,40}$""",
    limit=rf"""\b(?!{_ASSERTING} that $)[a-z]+ that $
        |^~(?:for|on|at|near|in) (?!each|all|every|any|an? |the)[a-z ]*<M>[^,]*,
        (?: the)? <W>?(?<!let )$""",
    opening=r"""^~(?:given|for|in|on|at|under|after|within|from|by|conditional(?:ly)?
        |(?!assum|suppos|lett)[a-z]+ing)
        \s(?:(?!that|let|if|suppose|assume)<W>)*$""",
    second_operand=r"(?:(?<!is )the \w+|\bone|\bnone) (?:of|between) <M> and $",
    singular=r",? (?:is|has|an?|[a-z]+(?:tes|nts|nds|ows|ries|ges))\b",
    verb=rf""",? (?:ha(?:s|ve)|follows(?= an? ))\b
        |(?={_DEFINED} as (?:a )?functions? of| (?:is|are) (?:determined by|assumed to depend)
        | commut| sums? (?:up )?to)
        |(?= (?:(?:also|may|can|will|itself|now|still) )?
        (?:depends?|var(?:y|ies)|changes?|grows?|increases?|decreases?) )""",
    tails=Phrases(
        (
            (r" of (?:all )?ones", (g.ONES,)),
            (rf"(?:(?<=function)|(?<=functions)) of {_VARIABLES}", (g.VARYING,)),
            (rf"{_THAT} depend(?:s|ing)?(?: only| [a-z]+ly)? (?:up)?on {_VARIABLES}", (g.VARYING,)),
            (
                rf"{_THAT} var(?:y|ies|ying)(?: [a-z]+ly)? (?:with|in|over) {_VARIABLES}",
                (g.VARYING,),
            ),
            (rf"{_DEFINED} as (?:a )?functions? of {_VARIABLES}", (g.VARYING,)),
            (rf" (?:is|are) determined by {_VARIABLES}", (g.VARYING,)),
            (r" commutes?|(?: whose \w+)? sums? (?:up )?to (?:one|1)", (g.UNCLEAR,)),
            (rf"{_THAT} changes? (?:with|over|as) {_VARIABLES}", (g.VARYING,)),
            (rf" grows? with {_VARIABLES}| (?:in|de)creases? with {_VARIABLES}", (g.VARYING,)),
            (r" (?:a )?(?:non-?zero (?:correlation|covariance)|correlation <M>)", (g.WITHDRAWN,)),
            (r" (?:of|in) (?:an?|the|some) <W>{0,2}(?:group|ring|algebra)\b", (g.NONCOMMUTING,)),
            (r" in the complex plane", (g.COMPLEX,)),
            (rf"(?<= dependent) (?:up)?on {_VARIABLES}", (g.VARYING,)),
            (r" (?:of |with )?(?:size|shape|dimensions?|order) (<SHAPE>)", (g.SHAPED,)),
            (r"(?:(?<=vector)|(?<=vectors)) of (?:length|size|dimension) (<N>)", (g.OF_LENGTH,)),
            (r" in (<F>)", (g.MEMBER,)),
            (r" (?:of|with) complex (?:numbers|entries)", (g.COMPLEX,)),
            (r" of (?:all )?zeroe?s", (g.UNCLEAR,)),
            (r" of random variables", (g.RANDOM,)),
            (rf"{_WITH}full[ -]column[ -]rank", (g.FULL_COLUMN_RANK,)),
            (rf"{_WITH}full[ -]row[ -]rank", (g.FULL_ROW_RANK,)),
            (rf"{_WITH}orthonormal columns", (g.ORTHONORMAL_COLUMNS,)),
            (rf"{_WITH}orthonormal rows", (g.ORTHONORMAL_ROWS,)),
            (
                rf"{_WITH}(?:mutually )?independent (?:entries|components|elements)",
                (g.INDEPENDENT_ENTRIES,),
            ),
            (r"(?<=independent) (?:of|from) (?:each other|one another)", (g.INDEPENDENT,)),
            (r"(?<=independent) of (<M>)|(?<=independent) from (<M>)", (g.INDEPENDENT_OF,)),
            (r"(?:,| and|, and)? independent (?:of|from) (<M>)", (g.INDEPENDENT_OF,)),
            (rf"~{_LAW}", (g.UNCLEAR,)),
            (rf"{_HAVING}zero (?:mean|expectation)", (g.ZERO_MEAN,)),
            (rf"{_HAVING}unit variance", (g.UNIT_VARIANCE,)),
            (rf"{_HAVING}mean(?: vector)? (?:of )?{_VALUE}", (g.MEAN,)),
            (rf"{_HAVING}expect(?:ation|ed value) (?:of )?{_VALUE}", (g.MEAN,)),
            (rf"{_HAVING}variance (?:of )?{_VALUE}", (g.VARIANCE,)),
            (rf"{_HAVING}standard deviation (?:of )?{_VALUE}", (g.DEVIATION,)),
            (rf"{_HAVING}covariance(?: matrix)? {_VALUE}", (g.COVARIANCE,)),
        )
    ),
    ending=r"""~(?:$|[.;:!?)\x02\x04\x05]|,?~\(?(?:and|then|so|we|it|i\.e|e\.g|that is|since|because
        |such that|where|while|hence|thus|therefore|as well|too|see|let|by|respectively)\b
        |with <M>
        |, (?:<M>|\x02|(?:the|an?|its|this|there|these|they|all|each|one|which|whose|with|show
            |prove|find|but(?! only)|[a-z]+ing)\b)|,~$|,\s\x02)""",
    restriction=r""" <M>| (?:of|with(?! respect|[^,.]*[a-z]ed\b)|whose|that|which|from|between
        |(?:less|greater) than|following|containing|consisting|satisfying|having|taking
        |representing|describing|corresponding|associated|defined|given by|called|drawn|sampled
        |determined|obtained|formed|chosen)\b""",
    relation=r" (?:of|to) (?:the <W>{0,2})?<M>(?!~-?th)",
    spelled_out=r"""(?:(?! (?:then|so|we|hence|thus)\b)[^,.;:])*?
        (?::~<F>|\x02|,? (?:i\.e\.|that is|given by|defined (?:as|by)),?~<F>)""",
    continuation=r""",? (?:which|that|(?P<and>and|but))
        (?= (?:is|are|has|have|may|might|can|could|need|not|does|depends?|varies)\b)
        |(?:,| ?\()~(?=not |possibly |perhaps |positive or |negative or )""",
    conditioning=r"""\bcondition(?:al|ally|ed|ing)? (?:up)?on|^~under (?!th(?:is|ese) )
        |\bwithin (?:each|a|the)\b|\bonce <M>
        |(?<!\bis )(?<!are )(?<!\ba )(?<!the )(?<!\bbe )\bgiven (?!by|that|in\b|as\b|two|an? )
        |\bfor (?:a |each )?(?:fixed|given) """,
    random=r"""\b(?:random|gaussian|normal(?:ly)?|distributed|i\.?i\.?d|independent|noise
        |errors?|ha(?:s|ve)|follows?)\b
        (?!.*(?:data|sample|densit|distribution|pdf|kernel|prior))""",
    values=Phrases(
        (
            *(
                each
                for entry in ("entry", "element", "component", "coordinate")
                for each in (
                    (rf"the {_PAIR}{_ORDINAL}~{entry}{_OF}{_IS}", g.ENTRY),
                    (rf"{_NAMED}{_PAIR}{_ORDINAL}~{entry}{_OF}", g.ENTRY),
                    (
                        rf"""(?<!\bin )(?P<subject><M>)[^.\x01]{{0,60}}?\b(?:whose|its)
                        \s{_PAIR}{_ORDINAL}~{entry}{_IS}""",
                        g.ENTRY,
                    ),
                )
            ),
            (rf"the {_ENTRY} in row (?P<i><M>),? (?:and )?column (?P<j><M>){_OF}{_IS}", g.ENTRY),
            (rf"{_NAMED}(?P<i><M>){_ORDINAL}~diagonal {_ENTRY}{_OF}", g.DIAGONAL_ENTRY),
            (rf"{_NAMED}(?P<i><M>){_ORDINAL}~row{_OF}", g.ROW),
            (rf"{_NAMED}(?P<i><M>){_ORDINAL}~column{_OF}", g.COLUMN),
            (rf"the (?P<i><M>){_ORDINAL}~row{_OF}{_IS}", g.ROW),
            (rf"the (?P<i><M>){_ORDINAL}~column{_OF}{_IS}", g.COLUMN),
            (rf"the mean{_OF}{_IS}|the expect(?:ation|ed value){_OF}{_IS}", g.MEAN_OF),
            (rf"the variance{_OF}{_IS}", g.VARIANCE_OF),
            (rf"the covariance(?: matrix)?{_OF}{_IS}", g.COVARIANCE_OF),
            (rf"{_NAMED}expect(?:ation|ed value){_OF}(?! given| and)", g.MEAN_OF),
            (rf"{_NAMED}covariance matrix{_OF}(?! given| and)", g.COVARIANCE_OF),
        )
    ),
    laws=Phrases(
        (
            (rf"{_DRAWN}(?P<a><M>){_VARIATE}", g.LAW),
            (rf"{_DRAWN}standard normal{_VARIATE}", g.STANDARD_NORMAL),
            *(
                (rf"{_DRAWN}{name}{_VARIATE} with mean {_A} and {spread} {_B}", law)
                for name in ("normal", "normally", "gaussian")
                for spread, law in (
                    ("variance", g.NORMAL),
                    ("standard deviation", g.NORMAL_BY_DEVIATION),
                )
            ),
            *(
                (rf"{_DRAWN}{name}{parameter}", law)
                for name, words, law in (
                    ("poisson", "parameter|mean|rate", g.POISSON),
                    ("bernoulli", "parameter|(?:success )?probability", g.BERNOULLI),
                    ("exponential(?:ly)?", "rate(?: parameter)?", g.EXPONENTIAL),
                )
                for parameter in (_IN_BRACKETS, rf"{_VARIATE} with (?:{words}) {_A}")
            ),
            (rf"{_IS_ONE} eigenvector of {_A},? {_BELONGING} eigenvalue {_B}", g.EIGENVECTOR),
            (rf"{_IS_ONE} eigenvalue of {_A},? {_BELONGING} eigenvector {_B}", g.EIGENVALUE),
            (rf"{_DRAWN}binomial{_VARIATE} with parameters {_A} and {_B}", g.BINOMIAL),
            (rf"{_DRAWN}uniform(?:ly)?{_VARIATE} (?:on|over) (?:the interval )?{_A}", g.UNIFORM),
        )
    ),
    of_something=r"\b(?:of|between|on|to|in|from|by|than|plus|minus|times) (?:the <W>{0,2})?$",
    unnamed=Phrases(
        (
            (rf"(?:for|are|of) <W>{{0,3}}square matrices{_NO_NAME}", (g.SQUARE,)),
            ("matrices (?:here |below )?are square", (g.SQUARE,)),
            (rf"for (?:all |any |two )?complex numbers{_NO_NAME}", (g.COMPLEX_BY_CUSTOM,)),
            (rf"for (?:all |any |two |general |arbitrary |real )*matrices{_NO_NAME}", (g.MATRIX,)),
            (rf"for (?:all |any |two )?<SHAPE> matrices{_NO_NAME}", (g.MATRIX,)),
            (
                rf"for (?:non-?|a|un)symmetric matrices{_NO_NAME}",
                (g.WITHDRAWN, g.SQUARE),
            ),
            (
                rf"""for (?:symmetric|diagonal|orthogonal|invertible|commuting|triangular
                |hermitian|unitary|positive definite) matrices{_NO_NAME}""",
                (g.SQUARE, g.UNCLEAR),
            ),
            (rf"for (?:dependent|correlated) (?:random )?variables{_NO_NAME}", (g.WITHDRAWN,)),
            (
                r"""one[ -]hot|at stationarity|(?:at|in) equilibrium|(?:at|in)(?: the)? steady state
                |at convergence|by (?:the )?ortho(?:gon|norm)ality|by (?:the )?independence
                |(?:data|features|columns) (?:is|are) cent(?:e?red)""",
                (g.UNCLEAR,),
            ),
        )
    ),
)
