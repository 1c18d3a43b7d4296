"""The commonest cues of some more languages. No facts are read from their words.

A word that another language also has counts only straight before a formula.
"""

from symcheck.notes.prose.language import Cue, Language

FRENCH = Language(
    conjunction="et",
    before={
        Cue.DENIED: "faux|fausse|erronée?|à tort|incorrecte?",
        Cue.DEFINE: "soit|soient|posons|on pose|notons|on note|défini(?:t|ssons)",
        Cue.WHERE: "(?<!d')où|avec(?=~<F>$)",
        Cue.ASSUME: "supposons|on suppose|considérons|on considère",
        Cue.CONDITION: "si(?=~<F>)|lorsque|tel(?:le)?s? que|pour tout",
        Cue.HENCE: "donc|alors|ainsi|d'où|on obtient|on en déduit|par conséquent",
        Cue.GOAL: "montre[rz] que|démontre[rz] que",
        Cue.TASK: "résoudre|résolvez",
        Cue.EXAMPLE: "par exemple",
    },
)
ITALIAN = Language(
    conjunction="ed",
    before={
        Cue.DENIED: "falso|sbagliat[oa]|errat[oa]|erroneamente",
        Cue.DEFINE: "sia(?:no)?|poniamo|ponendo|definiamo",
        Cue.WHERE: "dove|con(?=~<F>$)",
        Cue.ASSUME: "supponiamo|consideriamo",
        Cue.CONDITION: "se(?=~<F>)|quando|tal[ei] che|per ogni",
        Cue.HENCE: "quindi|allora|dunque|pertanto|perciò|da cui|otteniamo|si ottiene",
        Cue.GOAL: "dimostrare che",
        Cue.TASK: "risolv(?:ere|i|ete)",
        Cue.EXAMPLE: "(?:ad|per) esempio",
    },
)
PORTUGUESE = Language(
    conjunction="e",
    before={
        Cue.DENIED: "falso|errad[oa]|incorret[oa]|erroneamente",
        Cue.DEFINE: "sejam?|definimos|definindo|denotamos",
        Cue.WHERE: "onde|com(?=~<F>$)",
        Cue.ASSUME: "suponha(?:mos)?|supondo|considere",
        Cue.CONDITION: "se(?=~<F>)|quando|ta(?:l|is) que|para todo",
        Cue.HENCE: "portanto|então|assim|logo(?=,|~<F>)|obtemos|ou seja|segue que",
        Cue.GOAL: "mostre que",
        Cue.TASK: "resolva|encontre",
        Cue.EXAMPLE: "por exemplo",
    },
)
SPANISH = Language(
    conjunction="y",
    before={
        Cue.DENIED: "falso|erróne[oa]|incorrect[oa]|erróneamente",
        Cue.DEFINE: "(?<!<M> )sean?(?=~<F>)|definimos|definamos",
        Cue.WHERE: "(?<!de )donde|con(?=~<F>$)",
        Cue.ASSUME: "supong(?:a|amos)|consideremos",
        Cue.CONDITION: "si(?=~<F>)|cuando|tal(?:es)? que|para todo",
        Cue.HENCE: "entonces|por (?:lo )?tanto|luego|obtenemos|se obtiene|de donde",
        Cue.GOAL: "(?:de)?muestre que",
        Cue.TASK: "resuelv[ae]|encuentre",
        Cue.EXAMPLE: "por ejemplo",
    },
)
RUSSIAN = Language(
    conjunction="и",
    before={
        Cue.DENIED: "неверно|ошибочно|неправильно",
        Cue.DEFINE: "пусть|положим|обозначим|определим",
        Cue.WHERE: r"(?<![^ ,(])где|здесь",
        Cue.ASSUME: "предположим|допустим|рассмотрим",
        Cue.CONDITION: "если|когда|для всех|для любого",
        Cue.HENCE: "тогда|следовательно|поэтому|отсюда|откуда|получ(?:им|аем)|таким образом",
        Cue.GOAL: "докажите",
        Cue.TASK: "решите|найдите",
        Cue.EXAMPLE: "например",
    },
)
# In these two, "let" and "if" come after the formula.
JAPANESE = Language(
    conjunction="と|および",
    before={
        Cue.DENIED: "誤った|間違った|誤り",
        Cue.WHERE: "ここで|ただし",
        Cue.HENCE: "よって|したがって|従って|ゆえに|すなわち|つまり",
        Cue.EXAMPLE: "例えば|たとえば",
    },
    after={
        Cue.DEFINE: "~と(?:お[くけき]|置[くけき]|定義)",
        Cue.ASSUME: "~と(?:する|し[,ま]|仮定)|~を仮定",
        Cue.CONDITION: "~なら|~のとき|~の場合|~を満たす",
        Cue.TASK: "~を解[けきく]",
    },
)
KOREAN = Language(
    conjunction="그리고",
    before={
        Cue.DENIED: "잘못된|틀린",
        Cue.WHERE: "여기서",
        Cue.CONDITION: "만약|만일",
        Cue.HENCE: "따라서|그러므로|그러면",
        Cue.EXAMPLE: "예를 들어",
    },
    after={
        Cue.DEFINE: "~이?라고? (?:하자|두자|놓자)|~으?로 정의",
        Cue.CONDITION: "~이면|~일 때|~[을를] 만족",
    },
)

OTHER_LANGUAGES = (FRENCH, ITALIAN, PORTUGUESE, SPANISH, RUSSIAN, JAPANESE, KOREAN)
