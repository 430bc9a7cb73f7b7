"""Lists and numbers inside sentences."""

from collections.abc import Sequence


def in_words(names: Sequence[str]) -> str:
    """'A, B and C'."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def percent(share: float) -> str:
    return f"{100 * share:.3g}%"


def p_text(p_value: float) -> str:
    return "p < 1e-300" if p_value < 1e-300 else f"p = {p_value:.2g}"
