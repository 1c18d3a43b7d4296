"""Cues in Chinese."""

from symcheck.notes.prose import givens as g
from symcheck.notes.prose.language import Cue, Language

_CHARACTER = (
    r"(?!的?(?:均值|期望|方差)[为是]|那么|所以|因此|则|时|且|其|因为|如果|是|使得)[\u4e00-\u9fff]"
)
_SIZE = r"(?:<SHAPE>|<N>(?=~[维阶]))"
_WORD = rf"(?:~{_SIZE}~|{_CHARACTER}|~(?:i\.?i\.?d\.?|Gram|1)~|\([a-z ]{{1,30}}\))"
_NOUN = "(?:矩阵|方阵|向量|标量|常数|常量|变量|实数|整数|噪声|噪音)"
_PROPERTY = "(?:[列行]满秩|可逆|对称|半?正定|相互独立|独立同分布|独立|不相关|正交)"
_HAVING = r"(?:~,~(?:且|并且)?(?:其|它的)?|~且其?|~的)"
_EQUALS = r"(?:均?为|是|等于)~"
_VALUE = r"(<M>|\d+(?:\.\d+)?|零)"
_IS = r"(?:是为?|为|等于)(?:[^,.:;]{1,40}:|:)?~(?P<value><F>)"
_OF = r"(?P<subject><M>)~(?:的|中)"
_ITS = r"(?:^|这里,?|那么|则|而)~(?P<subject><F>)~[是为][^.]{0,50}?[,.]~(?:其|它的)"
_ROW_AND_COLUMN = r"第~(?P<i><M>)~行,?~第?~(?P<j><M>)~列的?(?:元素)?"
_ONE_INDEX = r"第~(?P<pair><SHAPE>|<M>)~个?(?:元素|分量)"
_NAMED = r"(?P<value><M>)~(?:是|为|表示)(?:矩阵|向量)?~"

CHINESE = Language(
    letters=r"[\u4e00-\u9fff]",
    conjunction="[和与及]|以及",
    before={
        Cue.DEFINE: """(?<![假题])设(?!计)|(?<![标忘笔])记(?![住得录])|定义(?![可知,])
            |(?<!命)令|引入""",
        Cue.WHERE: "其中|式中|此处|(?<!在)这里",
        Cue.ASSUME: "假设(?!函数|空间|检验)|假定|考虑|给定|固定|已知",
        Cue.CONDITION: """如果|若(?!干)|假如|(?<![相应适])当(?![然前作成])|只要|满足|使得
            |约束|对于?(?:任意|所有)""",
        Cue.HENCE: """所以|因此|于是|从而|(?<![法规准原正否])则|那么|故|即(?!使)|可得|得到
            |得出|可知|推出
            |得(?=~[:,]?~<F>)|(?:写|化简|转化|变)[成为]|意味着|也就是|等价于""",
        Cue.RECALL: "根据定义|由定义|回顾|回忆|我们知道|众所周知|有公式|由于|因为|注意到|利用",
        Cue.SUBSTITUTE: "代入|带入|代回|替换|联立",
        Cue.SET_ZERO: """[令置使让设][^,.]{0,30}?(?:为|等于)~(?:零|0)|置~(?:零|0)|(?:导数?
            |梯度)(?:为|等于)~(?:零|0)
            |驻点|极值条件|一阶条件""",
        Cue.SOLVE: "解得|解出|求解|解为|可解|移项|整理|反解",
        Cue.TRANSFORM: "两[边侧端]|取对数|取期望|求导|求偏导|求梯度|[左右同]乘|同除|相[加减]",
        Cue.EXPECTATION: "[取求]期望",
        Cue.GOAL: "求证|试证|[要欲需将来]证|下面证明|是否",
        Cue.DENIED: """错误[地的]|误[以认]为|不能(?:写|得|推|认为|说)|并不意味|常见的?错误
            |并非|反证""",
        Cue.UPDATE: "更新|迭代",
        Cue.APPROXIMATE: "近似|约等于|泰勒",
        Cue.EITHER: "<F>~,?~或者?(?=~<F>$)",
        Cue.OTHERWISE: "否则|一般地|一般情[况形]下?|反之",
        Cue.EXAMPLE: "例如|比如|举例|为例|特别地",
    },
    after={
        Cue.DEFINE: "~,?~被?(?:称为|称作|叫做)",
        Cue.SUBSTITUTE: "~[代带]入",
        Cue.EITHER: "~,?~或者?~<F>",
        Cue.ABSURD: "~,?~这?(?:与[^,.]{1,20})?矛盾",
        Cue.DENIED: """~[,.]?~(?:但是?)?这?(?:一般|通常|显然)?(?:是错误?的|是不对的|并?不
            (?:一定|总是?)?(?:成立|正确))""",
    },
    frames=(
        rf"""(?P<subjects><S>(?:~[和与及]{_CHARACTER}{{1,3}}~<M>)?)~[都均也]?(?:是|为
            |表示)(?P<description>{_WORD}{{1,24}})""",
        rf"(?P<subjects><S>)~[都均也]?(?P<description>{_PROPERTY})(?![\u4e00-\u9fff]*[于性化])",
        rf"(?P<description>{_WORD}{{0,10}}?{_NOUN})~(?P<subjects><M>(?:~[和与]~<M>(?!~[是为的]))?)",
    ),
    part_of="[对与于]~$",
    aside=rf"^.*{_NOUN}的|非(?!负|奇异|随机)..|分块对角|互协方差",
    denial="不(?!相关|妨)|未必|是否|没有|并非|近似|条件独立|线性独立|两两",
    traits=(
        (r"(<SHAPE>)(?=.*(?:阵|向量|[维的]$|$))", g.SHAPED),
        (r"(?<![x×*,] )(?<![x×*,])(<N>)~维(?!.*(?:阵|空间|行向量))", g.OF_LENGTH),
        (r"(<N>)~阶.*阵$", g.OF_ORDER),
        ("行向量$", g.ROW_VECTOR),
        ("(?<!行)向量$", g.VECTOR),
        ("矩阵$", g.MATRIX),
        ("方阵$", g.SQUARE),
        ("(?:任意|任一|一般).*阵$", g.GENERAL),
        ("(?:标量|实数)$", g.SCALAR),
        ("常[数量]$|常数?(?:矩阵|向量)$|非随机", g.CONSTANT),
        ("(?<!非)随机(?:变量|向量|矩阵|噪[声音]|误差)$", g.RANDOM),
        ("(?<![反斜])对称(?!性|轴|分布)", g.SYMMETRIC),
        ("协方差矩阵$", g.COVARIANCE_MATRIX),
        ("[反斜]对称", g.SKEW_SYMMETRIC),
        ("可逆(?!函数|映射|变换)|非奇异", g.INVERTIBLE),
        (r"正交(?:归一)?(?:\(.*\))?(?:矩?阵|的?$)", g.ORTHOGONAL),
        ("对角(?:矩?阵|的?$)", g.DIAGONAL),
        ("幂等", g.IDEMPOTENT),
        ("(?<!半)正定(?!核)", g.POSITIVE_DEFINITE),
        ("半正定(?!核)", g.SEMIDEFINITE),
        ("列满秩", g.FULL_COLUMN_RANK),
        ("行满秩", g.FULL_ROW_RANK),
        ("单位矩?阵$", g.IDENTITY),
        ("全~[1一]~的?列?向量$", g.ONES),
        ("单位列?向量$", g.UNIT_VECTOR),
        ("(?<![修校真])正的?(?:实|常|整)?数$|^正的?$", g.POSITIVE),
        ("非负(?:实|常|整)?[数的]?$", g.NON_NEGATIVE),
        ("正整数$", g.NATURAL),
        (r"独立且?同分布|i\.?i\.?d", g.IID),
        ("独立(?!变量|于)", g.INDEPENDENT),
        ("不相关", g.UNCORRELATED),
        ("零均值", g.ZERO_MEAN),
    ),
    tails=(
        (rf"{_HAVING}(?:均值|(?:数学)?期望){_EQUALS}{_VALUE}", g.MEAN),
        (rf"{_HAVING}方差{_EQUALS}{_VALUE}", g.VARIANCE),
        (rf"{_HAVING}标准差{_EQUALS}{_VALUE}", g.DEVIATION),
        (rf"{_HAVING}协方差(?:矩阵)?{_EQUALS}{_VALUE}", g.COVARIANCE),
        (r"~,?~且?与~(<M>)~(?:相互)?独立", g.INDEPENDENT_OF),
        (r"(?<![阵量数])~<M>~的", g.NOTHING),
    ),
    values=(
        (f"{_OF}{_ROW_AND_COLUMN}{_IS}", g.ENTRY),
        (f"{_OF}{_ONE_INDEX}{_IS}", g.ENTRY),
        (f"{_ITS}{_ROW_AND_COLUMN}{_IS}", g.ENTRY),
        (f"{_ITS}{_ONE_INDEX}{_IS}", g.ENTRY),
        (f"{_NAMED}{_OF}{_ROW_AND_COLUMN}", g.ENTRY),
        (f"{_NAMED}{_OF}{_ONE_INDEX}", g.ENTRY),
        (f"{_NAMED}{_OF}第~(?P<i><M>)~行(?!,?~第?~<M>~列)", g.ROW),
        (f"{_NAMED}{_OF}第~(?P<i><M>)~列(?![与和的])", g.COLUMN),
        (f"{_OF}(?:数学)?期望{_IS}", g.MEAN_OF),
        (f"{_OF}方差{_IS}", g.VARIANCE_OF),
        (f"{_OF}协方差矩阵{_IS}", g.COVARIANCE_OF),
    ),
    random="随机|噪[声音]|高斯|正态|独立",
)
