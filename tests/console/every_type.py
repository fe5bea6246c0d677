"""One question of each type."""


def _options(right, *wrong):
    return [
        {"id": f"o{n}", "text": text, "correct": text in right}
        for n, text in enumerate([*right, *wrong])
    ]


QUESTIONS = [
    {
        "id": "sum",
        "type": "single_choice",
        "text": r"What is $\frac{1}{2} + \frac{1}{4}$?",
        "options": _options(["three quarters"], r"$\frac{2}{6}$", r"$\frac{1}{8}$"),
    },
    {
        "id": "half",
        "type": "true_false",
        "text": "A half is more than a third.",
        "options": _options(["Yes"], "No"),
    },
    {
        "id": "equal",
        "type": "multiple_choice",
        "text": "Which equal a half?",
        "options": _options(["2/4", "0.5"], "1/3"),
    },
    {"id": "divide", "type": "numeric", "text": "$$11 \\div 4$$", "answers": [{"value": "2.75"}]},
    {
        "id": "top",
        "type": "short_text",
        "text": "The top number is the…",
        "answers": [{"text": "numerator"}],
    },
    {
        "id": "names",
        "type": "matching",
        "text": "Match each name with its fraction.",
        "pairs": [{"prompt": "a fifth", "match": "1/5"}, {"prompt": "a tenth", "match": "1/10"}],
        "distractors": ["5/1"],
    },
    {
        "id": "sizes",
        "type": "ordering",
        "text": "Put these in order, smallest first.",
        "items": ["one eighth", "one sixth", "two thirds"],
    },
    {
        "id": "claims",
        "type": "statements",
        "text": "Let $x = \\sqrt{2}$.",
        "statements": [
            {"id": "a", "text": "It is positive.", "correct": True},
            {"id": "b", "text": "It is a fraction.", "correct": False},
        ],
    },
    {"id": "why", "type": "essay", "text": "Why do we need a common denominator?", "points": 4},
]
