"""Cues and descriptions in Chinese."""

from symcheck.notes.prose import givens as g
from symcheck.notes.prose.language import Cue, Grammar, Language
from symcheck.notes.prose.patterns import Phrases
from symcheck.notes.prose.vocabulary import Entry, Kind, Vocabulary

_ADJECTIVE, _NOUN, _EITHER = Kind.ADJECTIVE, Kind.NOUN, Kind.ADJECTIVE_OR_NOUN
_ENTRIES: tuple[Entry, ...] = (
    (Kind.NAMING, "是, 为, 表示, 代表"),
    (Kind.MAYBE, "可能, 可以, 可, 可取, 可以取"),
    (Kind.NOT, "不, 不再, 不一定, 不必, 未必, 并非, 并不"),
    (Kind.NON, "非"),
    (Kind.AND, "且, 并且, 和, 与"),
    (Kind.BUT, "但, 但是"),
    (Kind.OR, "或, 或者"),
    (Kind.PREPOSITION, "关于, 于"),
    (
        Kind.STOP,
        """那么, 所以, 因此, 则, 时, 其, 其中, 因为, 由于, 如果, 若, 使得, 设, 假设, 令, 记,
        对, 对于, 存在, 用, 有, 在, 当, 即, 故, 考虑, 给定, 已知, 满足, 称, 将, 把,
        这里, 这里的, 注意, 现在, 此时, 而, 又, 再, 可知""",
    ),
    (
        _ADJECTIVE,
        "的, 都, 均, 也, 一个, 两个, 某个, 某, 一列, 一组, 一系列, 实, 形状, 已知的, 未知",
    ),
    (_ADJECTIVE, "相互, 互相, 连续, 离散, 连续型, 离散型, 严格, 对应, 相应"),
    (
        _EITHER,
        "数, 值, 变量, 参数, 系数, 权重, 偏置, 输入, 输出, 数据, 样本, 特征, 噪声, 噪音, 误差",
    ),
    (_NOUN, "矩阵, 阵", g.MATRIX),
    (_NOUN, "方阵", g.SQUARE),
    (_NOUN, "向量, 列向量", g.VECTOR),
    (_NOUN, "行向量", g.ROW_VECTOR),
    (_NOUN, "特征向量", g.VECTOR, g.UNCLEAR),
    (_NOUN, "标量, 实数", g.SCALAR),
    (_NOUN, "复数", g.COMPLEX),
    (_NOUN, "函数, 映射", g.FUNCTION),
    (_NOUN, "随机变量, 随机噪声, 随机噪音, 随机误差", g.RANDOM),
    (_ADJECTIVE, "随机", g.RANDOM),
    (_ADJECTIVE, "复", g.COMPLEX),
    (_ADJECTIVE, "酉, 厄米, 埃尔米特, hermite, hermitian", g.SQUARE, g.COMPLEX, g.UNCLEAR),
    (_ADJECTIVE, "任意, 任一, 一般", g.GENERAL),
    (_EITHER, "常数, 常量, 常, 非随机", g.CONSTANT),
    (_ADJECTIVE, "对称", g.SYMMETRIC),
    (_NOUN, "协方差矩阵", g.MATRIX, g.COVARIANCE_MATRIX),
    (_ADJECTIVE, "反对称, 斜对称", g.SKEW_SYMMETRIC),
    (_ADJECTIVE, "可逆, 非奇异", g.INVERTIBLE),
    (_ADJECTIVE, "正交, 正交归一", g.ORTHOGONAL),
    (_ADJECTIVE, "对角", g.DIAGONAL),
    (_ADJECTIVE, "幂等", g.IDEMPOTENT),
    (_ADJECTIVE, "正定", g.POSITIVE_DEFINITE),
    (_ADJECTIVE, "半正定", g.SEMIDEFINITE),
    (_ADJECTIVE, "列满秩", g.FULL_COLUMN_RANK),
    (_ADJECTIVE, "行满秩", g.FULL_ROW_RANK),
    (_NOUN, "单位矩阵, 单位阵", g.MATRIX, g.IDENTITY),
    (_NOUN, "全 1 向量, 全 1 列向量, 全 1 的向量, 全 1 的列向量, 全一向量", g.VECTOR, g.ONES),
    (_NOUN, "单位向量, 单位列向量", g.VECTOR, g.UNIT_VECTOR),
    (_ADJECTIVE, "正", g.POSITIVE),
    (_ADJECTIVE, "非负", g.NON_NEGATIVE),
    (_NOUN, "整数", g.INTEGER),
    (_NOUN, "正整数", g.NATURAL, g.POSITIVE),
    (_ADJECTIVE, "独立", g.INDEPENDENT),
    (_ADJECTIVE, "独立同分布, 独立且同分布, iid, i.i.d, i.i.d.", g.IID, g.INDEPENDENT),
    (_ADJECTIVE, "不相关", g.UNCORRELATED),
    (_ADJECTIVE, "零均值", g.ZERO_MEAN),
    (_ADJECTIVE, "负", g.WITHDRAWN, g.NEGATIVE),
    (_ADJECTIVE, "相关, 奇异, 可正可负", g.WITHDRAWN),
    (
        _EITHER,
        """特征值, 奇异值, 线性无关, 线性独立, 线性相关, 三角, 上三角, 下三角, 满秩, 投影, 独热,
        高斯, 正态, 凸, 零""",
        g.UNCLEAR,
    ),
    (_NOUN, "逆, 转置, 解, 最优解, 根, 乘积, 最小值, 最大值", g.RELATED),
)
_HAVING = r"(?:~,~(?:且|并且)?(?:其|它的)?|~且其?|~的)"
_EQUALS = r"(?:均?为|是|等于)~"
_VALUE = r"(<M>|\d+(?:\.\d+)?|零)"
_IS = r"(?:是为?|为|等于)(?:[^,.:;]{1,40}:|:)?~(?P<value><F>)"
_OF = r"(?P<subject><M>)~(?:的|中)"
_DRAWN = "(?P<subject><M>)~(?P<apart>独立同分布,?且?)?(?:均|都)?服从~"
_ITS = r"(?:^|这里,?|那么|则|而)~(?P<subject><F>)~[是为][^.]{0,50}?[,.]~(?:其|它的)"
_ROW_AND_COLUMN = r"第~(?P<i><M>)~行,?~第?~(?P<j><M>)~列的?(?:元素)?"
_ONE_INDEX = r"第~(?P<pair><SHAPE>|<M>)~个?(?:元素|分量)"
_NAMED = r"(?P<value><M>)~(?:是|为|表示)(?:矩阵|向量)?~"
_VARIABLES = r"~(?:参数|变量|时间)?~(<M>(?:~[,和与及]~<M>)*)~"

_GRAMMAR = Grammar(
    letters=r"[是为的和与对设若随依取独可不正相向阵数]",
    vocabulary=Vocabulary(
        token=r"(?: |\([a-z ]+\))*([a-z]+|\S)",  # a gloss in English is skipped
        entries=_ENTRIES,
        sizes=(
            ("<SHAPE>(?:~[维阶])?", g.SHAPED),
            ("<N>~维", g.OF_LENGTH),
            ("<N>~阶", g.OF_ORDER),
        ),
    ),
    subjects=r"<M>(?:~,~<M>){0,8}(?:~(?:[和与及]|以及)(?:[^\x00-\x7f]{1,3}?)??~<M>(?!~有关)){0,3}",
    several="<M>~[和与]~<M>(?!~[是为的有])",
    quantifier="对于?(?:任意|所有)[^,]{1,5}的~$",
    denial="(?:不再?(?:假设|要求)|并非|没有|不存在)[^,]{0,6}$",
    doubt="(?:是否|仅当)[^,]{0,20}$",
    limit="(?:在|当)[^,]*<M>[^,]*(?:附近|上|处),?~$",
    opening="^~(?:给定|对于)[^,]*$",
    second_operand="(?!)",
    singular="(?!)",
    verb=rf"""(?=~[只仅也还]?(?:依赖|取决|随着?~<M>)|~[是为](?:关于)?{_VARIABLES}的[^,.的]{{0,4}}函数
        |~与{_VARIABLES}有关)""",
    tails=Phrases(
        (
            (rf"{_HAVING}均值{_EQUALS}{_VALUE}|{_HAVING}(?:数学)?期望{_EQUALS}{_VALUE}", (g.MEAN,)),
            (rf"{_HAVING}方差{_EQUALS}{_VALUE}", (g.VARIANCE,)),
            (rf"{_HAVING}标准差{_EQUALS}{_VALUE}", (g.DEVIATION,)),
            (rf"{_HAVING}协方差(?:矩阵)?{_EQUALS}{_VALUE}", (g.COVARIANCE,)),
            (r"~,?~且?与~(<M>)~(?:相互)?独立", (g.INDEPENDENT_OF,)),
            (
                rf"""~[只仅也还]?依赖于?{_VARIABLES}|~[只仅也还]?取决于{_VARIABLES}
                |~随着?{_VARIABLES}的?(?:变化|改变|而变)|~[是为](?:关于)?{_VARIABLES}的[^,.的]{{0,4}}函数
                |~与{_VARIABLES}有关""",
                (g.VARYING,),
            ),
        )
    ),
    ending=r"~(?:$|[.;:!?)\x02\x04\x05]|,(?!~(?:或|除非|仅当))|[且则时即故]|那么|所以|因此|使得|满足)",
    restriction=r"~<M>",
    relation=r"(?:矩阵|向量)?~<M>~的",
    spelled_out=r"~[,:]?~即?~:?~\x02|~(?:,~即|:)~<F>",
    continuation=r",~(?:且|并且|但是?|它)?(?=可能|可以|不一定|未必|可正可负)",
    conditioning="条件下|条件独立|给定[^,]{0,12}(?:时|后|下)",
    random="随机|噪[声音]|高斯|正态|独立",
    values=Phrases(
        (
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
        )
    ),
    laws=Phrases(
        (
            (f"{_DRAWN}(?:[正态高斯泊松均匀二项指数]{{2}}分布)?~(?P<a><M>)(?:~分布)?", g.LAW),
            (f"{_DRAWN}标准正态分布", g.STANDARD_NORMAL),
            (f"{_DRAWN}参数为~(?P<a><M>)~的泊松分布", g.POISSON),
        )
    ),
    of_something="的~$",
    unnamed=Phrases((("对于?(?:任意)?方阵(?!~<M>)", (g.SQUARE,)), ("独热|稳态", (g.UNCLEAR,)))),
)

CHINESE = Language(
    conjunction="[和与及]|以及",
    before={
        Cue.DEFINE: """(?<![假题])设(?!计)|(?<![标忘笔])记(?![住得录])|定义(?![可知,])
            |(?<!命)令|引入""",
        Cue.WHERE: "其中|式中|此处|(?<!在)这里",
        Cue.ASSUME: "假设(?!函数|空间|检验)|假定|考虑|给定|固定|已知",
        Cue.CONDITION: """如果|若(?!干)|假如|(?<![相应适])当(?![然前作成])|只要|满足|使得
            |约束|对于?(?:任意|所有)""",
        Cue.HENCE: """所以|因此|于是|从而|(?<![法规准原正否])则|那么|故|即(?!使)|可得|得到
            |得出|可知|推出|得(?=~[:,]?~<F>)|写[成为]|化简[成为]|转化[成为]|变[成为]
            |意味着|也就是|等价于""",
        Cue.RECALL: "根据定义|由定义|回顾|回忆|我们知道|众所周知|有公式|由于|因为|注意到|利用",
        Cue.SUBSTITUTE: "代入|带入|代回|替换|联立",
        Cue.SET_ZERO: """[令置使让设][^,.]{0,30}?为~[零0]|[令置使让设][^,.]{0,30}?等于~[零0]
            |置~[零0]|导数?(?:为|等于)~[零0]|梯度(?:为|等于)~[零0]|驻点|极值条件|一阶条件""",
        Cue.SOLVE: "解得|解出|求解|解为|可解|移项|整理|反解",
        Cue.TASK: "解(?:下列)?(?:方程|不等式)|考虑方程|^化简~:?(?=~<F>$)|^求解~:?(?=~<F>$)|两根为",
        Cue.TRANSFORM: """两[边侧端]|取对数|取期望|求导|求偏导|求梯度|[左右同]乘|同除|相[加减]""",
        Cue.EXPECTATION: "[取求]期望",
        Cue.GOAL: "求证|试证|[要欲需将来]证|下面证明|是否",
        Cue.DENIED: """错误[地的]|误[以认]为|不能(?:写|得|推|认为|说)|并不意味|常见的?错误
            |并非|反证""",
        Cue.UPDATE: "更新|迭代",
        Cue.APPROXIMATE: "近似|约等于|泰勒",
        Cue.EITHER: "<F>~,?~或者?(?=~<F>$)",
        Cue.OTHERWISE: "否则|一般地|一般情[况形]下?|反之",
        Cue.EXAMPLE: "例如|比如|举例|为例|特别地",
        Cue.NEW_CASE: r"""^情[况形]~[\d一二三四]|^(?:现在|再|下面|接下来)考虑|另一个例子|^[又再]如
            |^同理,~[对当若]|^类似地,~[对当若]""",
        Cue.LOOSELY: "二进制|广播|拼接|忽略常数",
    },
    after={
        Cue.DEFINE: "~,?~被?称[为作]|~,?~被?叫做",
        Cue.SUBSTITUTE: "~[代带]入",
        Cue.EITHER: "~,?~或者?~<F>",
        Cue.ABSURD: "~,?~这?(?:与[^,.]{1,20})?矛盾",
        Cue.DENIED: """~[,.]?~(?:但是?)?这?(?:一般|通常|显然)?是(?:错误?|不对)的
            |~[,.]?~(?:但是?)?这?(?:一般|通常|显然)?并?不(?:一定|总是?)?(?:成立|正确)""",
    },
    grammar=_GRAMMAR,
)
