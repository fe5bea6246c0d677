"""Small courses for tests. Option "a" is always the key."""


def choice(id, skill_id=None, **fields):
    options = [{"id": option, "text": option.upper(), "correct": option == "a"} for option in "abc"]
    skill = {"skill_id": skill_id} if skill_id else {}
    return {"id": id, "type": "single_choice", "text": "?", "options": options, **skill, **fields}


def ladder(skills=3, questions=4, **quiz_fields):
    """Returns a course whose skills form a chain: k1 needs k0, k2 needs k1, and so on.

    Skill kN has the reading readN and the quiz quizN.
    """
    steps = range(skills)
    return {
        "title": "Ladder",
        "skills": [
            {"id": f"k{n}", "name": f"Skill {n}", "prerequisites": [f"k{n - 1}"] if n else []}
            for n in steps
        ],
        "quizzes": [
            {
                "id": f"quiz{n}",
                "title": f"Quiz {n}",
                "questions": [choice(f"q{n}_{index}", f"k{n}") for index in range(questions)],
                **quiz_fields,
            }
            for n in steps
        ],
        "activities": [
            {"id": f"{name}{n}", "title": f"{name.title()} {n}", "skill_id": f"k{n}", **content}
            for n in steps
            for name, content in (
                ("read", {"type": "reading", "body": "Text."}),
                ("practise", {"type": "quiz", "quiz_id": f"quiz{n}"}),
            )
        ],
    }


def picks(quiz, options):
    """`picks(0, "aabb")` answers the ladder's quiz0: two right, then two wrong."""
    return [
        {"question_id": f"q{quiz}_{index}", "selected_option_id": option}
        for index, option in enumerate(options)
    ]
