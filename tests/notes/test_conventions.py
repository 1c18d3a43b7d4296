import pytest

from symcheck.core.verdict import Kind
from symcheck.notes import NoteOptions, check_note

SAMPLE = r"The data are $x_i$ and $y_i$ for $i = 1, \dots, n$."
DESIGN = r"Let $X \in \mathbb{R}^{n \times p}$ and $w \in \mathbb{R}^p$."


def last_verdict(setting, claim):
    return check_note("note.md", f"{setting}\n\nThen $${claim}$$", NoteOptions()).steps[-1].verdict


@pytest.mark.parametrize(
    ("setting", "claim", "named"),
    [
        ("", r"\sum_{i=1}^n x_i = n \bar{x}", "mean"),
        ("", r"\sum_{i=1}^n x_i = n \bar{x}_n", "mean"),
        ("", r"\sum_{i=1}^m x^{(i)} = m \bar{x}", "mean"),
        ("", r"\sum_{i=1}^n x_i y_i = n \overline{xy}", "mean"),
        ("", r"\sum_{i=1}^n x_i^2 = n \overline{x^2}", "mean"),
        ("", r"\sum_{j=1}^{n_i} y_{ij} = n_i \bar{y}_i", "mean"),
        ("", r"\sum_{j=1}^m y_{ij} = m \bar{y}_{i\bullet}", "mean"),
        ("", r"\sum_{i=1}^k y_{ij} = k \bar{y}_{\cdot j}", "mean"),
        ("", r"\sum_{i=1}^k \sum_{j=1}^m y_{ij} = k m \bar{y}_{\cdot\cdot}", "mean"),
        ("", r"\sum_{i=1}^k \sum_{j=1}^m y_{ij} = k m \bar{y}", "mean"),
        ("", r"\sum_{j=1}^b \sum_{k=1}^c y_{ijk} = b c \bar{y}_{i\bullet\bullet}", "mean"),
        ("", r"\sum_{j=1}^b 2 n_{ij} = 2 n_{i\bullet}", "dot"),
        (SAMPLE, r"\sum_{i=1}^n (x_i - \bar{x})^2 = (n-1) s_x^2", "sample"),
        ("", r"\sum_{i=1}^n (x_i - \bar{x})^2 = (n-1) s^2", "sample"),
        ("", r"\sum_{i=1}^n (X_i - \bar{X})^2 = (n-1) S^2", "sample"),
        (SAMPLE, r"\sum_{i=1}^n (x_i - \bar{x})(y_i - \bar{y}) = (n-1) s_{xy}", "sample"),
        ("", r"\sigma(z) + \sigma(-z) = 1", "logistic"),
        ("", r"\mathrm{logit}(p) + \log(1-p) = \log p", "logit"),
        ("", r"\mathrm{softplus}(z) - \mathrm{softplus}(-z) = z", "softplus"),
        ("", r"\mathrm{ReLU}(z) - \mathrm{ReLU}(-z) = z", "ReLU"),
        ("", r"\log \mathrm{softmax}(z)_i = z_i - \log \sum_{j=1}^K e^{z_j}", "softmax"),
        (DESIGN, r"(X w)_i = \sum_{j=1}^p x_{ij} w_j", "entries"),
        (DESIGN, r"X^T X = \sum_{i=1}^n x_i x_i^T", "rows"),
        (DESIGN, r"(X w)_i = x_i^T w", "rows"),
        (DESIGN, r"X w = \sum_{j=1}^p w_j x_j", "columns"),
        (DESIGN, r"X X^T = \sum_{j=1}^p x_j x_j^T", "columns"),
        (r"Let $X$ be an $n \times n$ matrix.", r"X X^T = \sum_{i=1}^n x_i x_i^T", "columns"),
        ("", r"(\Sigma x)^T = x^T \Sigma", "symmetric"),
        ("", r"2 \sqrt{\sigma^2} = 2 \sigma", "positive"),
    ],
)
def test_a_convention_is_used_and_named(setting, claim, named):
    verdict = last_verdict(setting, claim)
    assert verdict.holds, verdict.message
    assert any(f.label.startswith("convention") and named in f.label for f in verdict.facts)


@pytest.mark.parametrize(
    ("setting", "claim"),
    [
        (r"Let $\bar{x} = 3$.", r"\sum_{i=1}^n x_i = n \bar{x}"),
        (r"Let $\sigma(z) = z^2$.", r"\sigma(z) + \sigma(-z) = 1"),
        (r"Let $s = 2$.", r"\sum_{i=1}^n (x_i - \bar{x})^2 = (n-1) s^2"),
    ],
)
def test_the_notes_own_definition_comes_first(setting, claim):
    assert not last_verdict(setting, claim).holds


@pytest.mark.parametrize(
    ("setting", "claim"),
    [
        ("", r"\sum_{i=1}^n (x_i - \bar{x})^2 = n s^2"),
        (SAMPLE, r"\sum_{i=1}^n (x_i - \bar{x})^2 = n s_x^2"),
    ],
)
def test_another_custom_is_no_error(setting, claim):
    assert last_verdict(setting, claim).kind not in (Kind.REFUTED, Kind.DOUBTFUL)
