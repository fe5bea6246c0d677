"""Plants wrong results in a textbook's keys and equalities, and counts those that are caught.

python -m benchmarks.checking FOLDER [--held-out] [--misses]

FOLDER has OpenStax's Elementary Algebra, as OATutor has it (CC BY 4.0). A third of its problems are
held out: tune the checker without `--held-out`. No rule here asks whether the checker can read an
item.
"""

import json
import re
import sys
import time
from collections import Counter, defaultdict
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from random import Random

from marshmallow import ValidationError

from app.courses.quizzes.question_schemas import load_question
from engines.checking.checker import Checker
from tests.support.algebra import differ, to_sympy, typed_from_latex

FORMULA = re.compile(r"\$\$(.+?)\$\$", re.DOTALL)
COMMAND = re.compile(r"\\[a-zA-Z]+")
OPERATION = re.compile(r"\\(?:frac|sqrt|times|div|cdot|[lg]eq)|[\w)}] ?[-+*/^=<>]|\||\d\\left")
SIMPLIFY = r"simplify|evaluate|calculate|compute|add|subtract|multiply|divide|expand|factor"
ASKS_TO_SIMPLIFY = re.compile(rf"(?i)\b(?:{SIMPLIFY})\b")
ASKS_TO_COMPUTE = re.compile(rf"(?i)\b(?:{SIMPLIFY}|solve|find the value)\b")
# Items that are wrong as published (model-labelled). Nothing is planted in them.
REAL_ERRORS = set((Path(__file__).parent / "checking_real_errors.txt").read_text().split())


def is_held_out(question):
    """The steps of one problem differ in the last letter of their ids, and stay together."""
    return sha256(re.sub(r"[a-z]$", "", question["id"]).encode()).digest()[0] % 3 == 0


def key_of(question):
    if "answers" in question:
        return str(question["answers"][0]["value"])
    return next(option["text"] for option in question["options"] if option["correct"])


def with_key(question, key):
    if "answers" in question:
        return question | {"answers": [question["answers"][0] | {"value": key}]}
    options = [each | {"text": key} if each["correct"] else each for each in question["options"]]
    return question | {"options": options}


def says_what_to_compute(question):
    """It has a verb such as "solve" and a formula, or no words at all. Its key has a digit."""
    text = question["text"]
    has_task = ASKS_TO_COMPUTE.search(text) and any(map(OPERATION.search, FORMULA.findall(text)))
    has_words = re.search("[a-zA-Z]{2}", FORMULA.sub("", text))
    return bool((has_task or not has_words) and re.search(r"\d", key_of(question)))


def equalities_in_hints(question):
    """Each equality that has no letters, as the text before, the result and the rest."""
    for hint in question.get("hints", ()):
        for found in FORMULA.finditer(hint):
            left, _, right = found[1].rpartition("=")
            if (
                left
                and re.search(r"\d", right)
                and not re.search("[a-zA-Z]", COMMAND.sub("", found[1]))
            ):
                yield hint[: found.end(1) - len(right)], right, hint[found.end(1) :]


def worked_examples(question):
    """A question that simplifies one formula, with "= key" put after that formula."""
    text, key = question["text"], key_of(question).replace("$$", "")
    found = list(FORMULA.finditer(text))
    is_simple = len(found) == 1 and "=" not in found[0][1] + key and says_what_to_compute(question)
    if (
        is_simple
        and ASKS_TO_SIMPLIFY.search(text)
        and not re.search("[a-z]{3}", COMMAND.sub("", key))
    ):
        yield f"{text[: found[0].end(1)]}=", key, text[found[0].end(1) :]


def planted(result, random):
    """By kind, the result with one error at a random place, where it has a place for that kind."""
    places = {
        "off by one": (
            r"\d+",
            lambda it: str(int(it[0]) + random.choice((1, -1) if int(it[0]) else (1,))),
        ),
        "sign": (
            r"^(\$*)(\w=|)(-?)(?=[\w\\({])",
            lambda it: it[1] + it[2] + ("" if it[3] else "-"),
        ),
        "swapped digits": (r"([1-9])(?!\1)([1-9])", lambda it: it[2] + it[1]),
        "wrong operation": (
            r"(?<=[\w)}]) ?(\+|-|\\times)",
            lambda it: "-" if it[1] == "+" else "+",
        ),
        "dropped term": (
            r"(?<=[\w)}])(?:[-+]|\\times)[\w.^ ]+(?=$|[-+$)}]|\\right|\\times)",
            lambda _: "",
        ),
    }
    if re.match(
        r"\$*(?:\\left)?[(\[].*,", result
    ):  # A point or an interval has no sign of its own.
        places["sign"] = (r"(?<=[(\[,]) ?(-?)(?=\d|\\frac)", lambda it: "" if it[1] else "-")
    for kind, (pattern, change) in places.items():
        if found := list(re.finditer(pattern, result)):
            place = random.choice(found)
            wrong = result[: place.start()] + change(place) + result[place.end() :]
            if not is_same(result, wrong):
                yield kind, wrong


def is_same(first, second):
    """By SymPy, as 0 and -0 are. What it cannot read counts as changed."""
    with suppress(Exception):
        return not differ(*(to_sympy(typed_from_latex(each)) for each in (first, second)))
    return False


def errors_in_question(question):
    """None if it could not be saved, so that the checker would never see it."""
    try:
        form = load_question({name: it for name, it in question.items() if name != "hints"})
    except ValidationError:
        return None
    return [each for each in Checker().question(form) if each.is_error]


def errors_in_text(text):
    return [each for each in Checker().text(text) if each.is_error]


def items(questions):
    """Each item's group, id and result, and a function that checks it with some result."""
    for question in questions:
        group = "keys to compute" if says_what_to_compute(question) else "other keys"
        yield (
            group,
            question["id"],
            key_of(question),
            lambda key, it=question: errors_in_question(with_key(it, key)),
        )
        for group, find in (("hints", equalities_in_hints), ("examples", worked_examples)):
            for before, result, after in find(question):
                id = question["id"] + ("/hints" if group == "hints" else "")
                yield (
                    f"equalities in {group}",
                    id,
                    result,
                    lambda it, around=(before, after): errors_in_text(it.join(around)),
                )


def share(part, whole):
    return f"{part} of {whole} ({part / max(whole, 1):.1%})"


def main(folder, *flags):
    questions = []
    for path in sorted(Path(folder).glob("elementary-algebra*.json")):
        course = json.loads(path.read_text("utf-8"))
        questions += [
            each for part in course.get("quizzes", [course]) for each in part["questions"]
        ]
    chosen = [each for each in questions if is_held_out(each) == ("--held-out" in flags)]
    texts = {each["id"]: each["text"] for each in chosen}
    print(f"{len(chosen)} of {len(questions)} questions")
    counts, kinds = defaultdict(Counter), defaultdict(Counter)

    def as_published(group, id, errors):
        counts[group]["real" if id in REAL_ERRORS else "sound"] += 1
        counts[group]["failed"] += bool(errors) and id not in REAL_ERRORS
        if errors:
            label = "real error" if id in REAL_ERRORS else "FAILED"
            print(f"  {label}: {id} ({group}) {texts.get(id, '')!r} {errors[0].message}")

    for group, id, result, check in items(chosen):
        if (errors := check(result)) is None:
            counts[group]["unloadable"] += 1
            continue
        as_published(group, id, errors)
        for kind, wrong in () if errors or id in REAL_ERRORS else planted(result, Random(id)):
            if (found := check(wrong)) is not None:
                counts[group].update(planted=1, caught=bool(found))
                if group != "other keys":
                    kinds[kind].update(planted=1, caught=bool(found))
                    if not found and "--misses" in flags:
                        print(f"  missed: {id} ({group}) {texts.get(id, '')!r} {result} as {wrong}")
    for question in chosen:
        for hint in question.get("hints", ()):
            errors = errors_in_text(hint)
            if errors or f"{question['id']}/hints" not in REAL_ERRORS:
                as_published("all hints", f"{question['id']}/hints", errors)
    for group, it in counts.items():
        print(
            f"{group}: caught {share(it['caught'], it['planted'])};",
            f"sound ones failed {share(it['failed'], it['sound'])};",
            f"{it['real']} wrong as published; {it['unloadable']} cannot be saved",
        )
    for kind, it in [*kinds.items(), ("all kinds", sum(kinds.values(), Counter()))]:
        print(f"{kind}, without other keys: caught {share(it['caught'], it['planted'])}")
    began = time.thread_time()
    checker = Checker(steps=float("inf"))
    for question in chosen:
        checker.question(question)
    each = (time.thread_time() - began) / len(chosen)
    print(f"CPU time for a question with its hints: {each * 1000:.2f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
