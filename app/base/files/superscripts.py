"""Raised and lowered text as plain characters. Without them, 10² would read as 102."""

RAISED = dict(
    zip("0123456789+-−=()abdehiknmorstxy ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᵈᵉʰⁱᵏⁿᵐᵒʳˢᵗˣʸ ", strict=True)
)
LOWERED = dict(zip("0123456789+-−=()aeiknmx ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑᵢₖₙₘₓ ", strict=True))


def raised(text: str) -> str:
    return _shifted(text, RAISED, "^")


def lowered(text: str) -> str:
    return _shifted(text, LOWERED, "_")


def _shifted(text: str, forms: dict[str, str], sign: str) -> str:
    if all(character in forms for character in text):
        return "".join(forms[character] for character in text)
    return f"{sign}({text.strip()})"
