"""Random claims about probability, in LaTeX: a term, rewritten by rules that sometimes slip."""

from collections.abc import Callable, Sequence
from random import Random

SLIP = 0.12  # at each choice
# A law, and its mean and variance.
LAWS = (
    (r"N(m, s^2)", "m", "s^2"),
    (r"\mathrm{Poisson}(m)", "m", "m"),
    (r"\mathrm{Bern}(m)", "m", "m (1 - m)"),
    (r"\mathrm{Bin}(n, m)", "n m", "n m (1 - m)"),
    (r"\mathrm{Gam}(m, r)", "m / r", "m / r^2"),
    (r"\mathrm{Exp}(r)", "1 / r", "1 / r^2"),
    (r"\mathrm{Lap}(m, r)", "m", "2 r^2"),
    (r"\mathrm{Beta}(m, r)", "m / (m + r)", "m r / ((m + r)^2 (m + r + 1))"),
)
Names = Sequence[str]


def generated(seed: int) -> tuple[str, tuple[str, ...]]:
    """A claim and its givens. About one claim in four is false."""
    writer = _Writer(seed)
    # The cheaper kinds come more often.
    kinds = [writer.densities, writer.densities, writer.events, writer.named] * 3
    kinds += [writer.means, writer.information, writer.proportional, writer.divergences]
    return kinds[seed % len(kinds)](), tuple(writer.givens)


def _term(letter: str, asked: Names, given: Names = ()) -> str:
    return rf"{letter}({', '.join(asked)}" + (rf" \mid {', '.join(given)})" if given else ")")


class _Writer:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.givens: list[str] = []

    def _either(self, right: str, *wrong: str) -> str:
        return self.random.choice(wrong) if self.random.random() < SLIP else right

    def _conditions(self, given: Names) -> list[str]:
        """In any order, and now and then one short."""
        kept = self.random.sample(given, len(given))
        return kept[1:] if self.random.random() < SLIP else kept

    def _split(self, names: Names) -> tuple[list[str], list[str], list[str]]:
        """What is asked, what is given, and the rest."""
        listed = self.random.sample(names, len(names))
        asked = self.random.randint(1, 2)
        given = asked + self.random.randint(0, min(2, len(names) - asked))
        return listed[:asked], listed[asked:given], listed[given:]

    def _perhaps_independent(self, names: Names) -> None:
        if self.random.random() < 0.3:
            first, second, third = (name.upper() for name in self.random.sample(names, 3))
            self.givens.append(
                rf"{first} \perp {second}" + self.random.choice(["", rf" \mid {third}"])
            )

    def _density(self, asked: Names, given: Names, rest: Names, depth: int) -> str:
        def again(asked: Names, given: Names, rest: Names = rest) -> str:
            deeper = depth - self.random.randint(1, 2)
            return self._density(asked, self._conditions(given), rest, deeper)

        rules: list[Callable[[], str]] = []
        if len(asked) > 1:
            rules.append(
                lambda: f"{again(asked[:1], [*asked[1:], *given])} {again(asked[1:], given)}"
            )
        if given:
            known, others = given[:1], given[1:]
            rules.append(
                lambda: rf"\frac{{{again([*known, *asked], others)}}}{{{again(known, others)}}}"
            )
        if rest:
            rules.append(
                lambda: rf"\left(\sum_{rest[0]} {again([*asked, rest[0]], given, rest[1:])}\right)"
            )
        return self.random.choice(rules)() if depth > 0 and rules else _term("p", asked, given)

    def densities(self) -> str:
        names = self.random.sample("abcstuvwxyz", self.random.choice([3, 3, 3, 4]))
        asked, given, rest = self._split(names)
        self._perhaps_independent(names)
        rewritten = self._density(asked, given, rest, self.random.choice([2, 2, 3]))
        return f"{_term('p', asked, given)} = {rewritten}"

    def proportional(self) -> str:
        asked, given, rest = self._split(self.random.sample("uvwxyz", 4))
        left = _term("p", asked, [rest[0], *given] if rest else given)
        if not rest:
            return rf"{left} \propto {self._density([*asked, *given], [], [], 2)}"
        likelihood = _term("p", rest[:1], self._conditions([*asked, *given]))
        prior = self._density(asked, self._conditions(given), rest[1:], 1)
        if self.random.random() < 0.5:
            return rf"{left} \propto {likelihood} {prior}"
        sign = self._either("+", "-")
        return rf"\log {left} = \log {likelihood} {sign} \log({prior}) + \text{{const}}"

    def events(self) -> str:
        a, b, c = (x + self.random.choice(["", "", "^c"]) for x in self.random.sample("ABCDFH", 3))
        not_b = b[0] if b[1:] else f"{b}^c"
        given = self.random.choice([[], [c]])
        self.givens += [f"{a[0]}, {b[0]}: independent"] * (self.random.random() < 0.2)

        def chance(event: str, *more: str) -> str:
            return _term("P", [event], self._conditions([*more, *given]))

        both, sign = rf"{a} \cap {b}", self._either("-", "+")
        left, right = self.random.choice(
            [
                (rf"{a} \cup {b}", f"= {chance(a)} + {chance(b)} {sign} {chance(both)}"),
                (rf"{a} \setminus {b}", f"= {chance(a)} {sign} {chance(both)}"),
                (a, f"= {chance(a, b)} {chance(b)} + {chance(a, not_b)} {chance(not_b)}"),
                (both, f"= {chance(a, b)} {chance(self._either(b, a))}"),
                (both, f"= {chance(a)} {chance(b)}"),
                (both, f"{self._either('<=', '>=')} {chance(a)}"),
            ]
        )
        return f"{_term('P', [left], given)} {right}"

    def _polynomial(self, names: Names) -> str:
        shapes = ["{0}", "{0}^2", "{0} {1}", "({0} + {1})", "g({0})", "({0} - c)^2", "{0} g({1})"]
        return self.random.choice(shapes).format(*self.random.sample(names, 2))

    def means(self) -> str:
        names = self.random.sample("WXYZ", 3)
        self.givens.append(f"{', '.join(names)}: random")
        self._perhaps_independent(names)
        x, y, z = names
        body, own = self._polynomial([x, self.random.choice([y, z])]), f"h({self._either(y, x)})"

        def mean(of: str, *given: str, name: str = "E") -> str:
            return _term(name, [of], self._conditions(given))

        spread, inner = r"\mathrm{Var}", mean(body, y)
        return self.random.choice(
            [
                f"E[{body}] = E[{mean(self._either(body, y), y)}]",
                rf"E[{body} \mid {y}] = {mean(mean(body, y, z), y)}",
                rf"E[{own} {body} \mid {y}] = {own} {inner}",
                rf"E[{body} \mid {y}] = {mean(body, y, z)}",
                f"{spread}({body}) = E[{mean(body, y, name=spread)}] + {spread}({inner})",
                rf"{spread}({body} \mid {y}) = {mean(f'({body})^2', y)} - ({inner})^2",
            ]
        )

    def _entropy(self, asked: Names, given: Names, rest: Names, depth: int) -> str:
        def again(asked: Names, given: Names) -> str:
            return self._entropy(
                asked, self._conditions(given), [], depth - self.random.randint(1, 2)
            )

        rules: list[Callable[[], str]] = []
        if len(asked) > 1:
            rules.append(
                lambda: f"({again(asked[:1], [*asked[1:], *given])} + {again(asked[1:], given)})"
            )
        if given:
            rules.append(
                lambda: f"({again([*asked, given[0]], given[1:])} - {again(given[:1], given[1:])})"
            )
        if rest:
            shared = _term("I", [f"{', '.join(asked)}; {rest[0]}"], self._conditions(given))
            rules.append(lambda: f"{again(asked, [*given, rest[0]])} + {shared}")
        return self.random.choice(rules)() if depth > 0 and rules else _term("H", asked, given)

    def information(self) -> str:
        names = self.random.sample("STUVWXYZ", 3)
        asked, given, rest = self._split(names)
        self._perhaps_independent(names)
        return f"{_term('H', asked, given)} = {self._entropy(asked, given, rest, 2)}"

    def divergences(self) -> str:
        z, x, c = self.random.sample("uvwxyz", 3)
        more = self.random.choice([[], [c]])
        q = _term(self.random.choice(["q", r"q_\phi", "q'"]), [z], self.random.choice([[], [x]]))

        def p(asked: Names, *given: str) -> str:
            return _term("p", asked, self._conditions([*given, *more]))

        sign, mean = self._either("+", "-"), f"E_{{{q}}}"
        minus = self._either("-", "+")
        bound = rf"{mean}[\log {p([x, z])} - \log {q}]"
        return self.random.choice(
            [
                rf"\log {p([x])} = {bound} {sign} KL({q} \| {p([z], x)})",
                rf"{bound} {sign} KL({q} \| {p([z])}) = {mean}[\log {p([x], z)}]",
                rf"{p([x])} = {mean}[\frac{{{p([x, z])}}}{{{self._either(q, p([z]))}}}]",
                rf"KL({q} \| {p([z])}) = -\sum_{z} {q} (\log {p([z])} {minus} \log {q})",
            ]
        )

    def named(self) -> str:
        law, mean, variance = self.random.choice(LAWS)
        a, b, c = (self.random.randint(1, 9) for _ in range(3))
        mean, variance = self._either(mean, variance, "0"), self._either(variance, mean, "0")
        self.givens.append(rf"X \sim {law}")
        if self.random.random() < 0.5:
            return f"E[{a} X^2 + {b} X + {c}] = {a} ({variance} + ({mean})^2) + {b} ({mean}) + {c}"
        if self.random.random() < 0.5:
            return rf"\mathrm{{Var}}({a} X + {b}) = {self._either(str(a * a), str(a))} ({variance})"
        self.givens.append(rf"Y \mid X \sim N({a} X, {c}^2)")
        return rf"\mathrm{{Var}}(Y) = {c * c} + {a * a} ({variance})"
