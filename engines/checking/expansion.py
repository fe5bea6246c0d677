"""Multiplies an expression out, and collects its terms."""

from collections import defaultdict
from fractions import Fraction
from functools import partial, reduce

from engines.maths.arithmetic import ONE, Arithmetic, is_exact
from engines.maths.evaluation import evaluate
from engines.maths.tree import Name, Operation, Tree, apply, names_in, whole

Powers = tuple[tuple[str, int], ...]
"""Letters in order, each with its exponent, which may be negative."""
Terms = dict[Powers, Fraction]

LARGEST_POWER = 12


class _NotExpandable(Exception):
    pass


def expanded(tree: Tree, arithmetic: Arithmetic) -> Terms | None:
    """None if it has a root or a function, or divides by a sum."""
    try:
        return _terms(tree, arithmetic)
    except _NotExpandable:
        return None


def degree(powers: Powers) -> int:
    return sum(exponent for _, exponent in powers)


def as_tree(terms: Terms) -> Tree:
    def order(powers: Powers) -> tuple[int, list[tuple[str, int]]]:
        return -degree(powers), [(name, -exponent) for name, exponent in powers]

    parts = [_term(terms[powers], powers) for powers in sorted(terms, key=order)]
    return apply("+", *parts) if parts else whole(0)


def _terms(tree: Tree, arithmetic: Arithmetic) -> Terms:
    if not names_in(tree):
        if not is_exact(value := evaluate(tree, {}, arithmetic)):
            raise _NotExpandable
        return {(): value} if value else {}
    times = partial(_product, arithmetic=arithmetic)
    match tree:
        case Name(name):
            return {((name, 1),): ONE}
        case Operation("neg", (inner,)):
            return times({(): -ONE}, _terms(inner, arithmetic))
        case Operation("+", parts):
            terms = [term for part in parts for term in _terms(part, arithmetic).items()]
            return _collected(terms, arithmetic)
        case Operation("*", parts):
            return reduce(times, (_terms(part, arithmetic) for part in parts))
        case Operation("/", (top, bottom)):
            return times(_terms(top, arithmetic), _raised(bottom, -1, arithmetic))
        case Operation("^", (base, power)) if not names_in(power):
            exponent = evaluate(power, {}, arithmetic)
            if is_exact(exponent) and exponent % 1 == 0 and abs(exponent) < 1000:
                return _raised(base, int(exponent), arithmetic)
    raise _NotExpandable


def _raised(base: Tree, exponent: int, arithmetic: Arithmetic) -> Terms:
    terms = _terms(base, arithmetic)
    if len(terms) == 1:
        [(powers, factor)] = terms.items()
        if is_exact(factor := arithmetic.power(factor, Fraction(exponent))):
            return {tuple((name, n * exponent) for name, n in powers if exponent): factor}
    if not 0 < exponent <= LARGEST_POWER:
        raise _NotExpandable
    return reduce(partial(_product, arithmetic=arithmetic), [terms] * exponent)


def _product(first: Terms, second: Terms, arithmetic: Arithmetic) -> Terms:
    products = []
    for left, a in first.items():
        for right, b in second.items():
            arithmetic.spend(len(left))
            powers = dict(left) | {name: dict(left).get(name, 0) + n for name, n in right}
            in_order = tuple(sorted(each for each in powers.items() if each[1]))
            products.append((in_order, arithmetic.multiply(a, b)))
    return _collected(products, arithmetic)


def _collected(terms: list[tuple[Powers, Fraction]], arithmetic: Arithmetic) -> Terms:
    alike = defaultdict(list)
    for powers, factor in terms:
        alike[powers].append(factor)
    return {powers: total for powers, each in alike.items() if (total := arithmetic.add(each))}


def _term(factor: Fraction, powers: Powers) -> Tree:
    def product(number: int, sign: int) -> Tree:
        raised = [(Name(name), n * sign) for name, n in powers if n * sign > 0]
        letters = [apply("^", name, whole(n)) if n > 1 else name for name, n in raised]
        return apply("*", *([] if number == 1 and letters else [whole(number)]), *letters)

    top, bottom = product(abs(factor.numerator), 1), product(factor.denominator, -1)
    term = top if bottom == apply("*", whole(1)) else apply("/", top, bottom)
    return apply("neg", term) if factor < 0 else term
