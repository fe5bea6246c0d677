"""Checks the maths in lessons and questions by computing it. docs/maths.md has the rules.

Only what is proved counts as an error. Whatever may be meant in another way is left alone.

`checker.Checker` is the way in. Nothing is imported here, because most programs that name a
`Finding` check nothing.

A text: `markup`, `prose` and `formulas` find the claims, `stance` says whether they
are meant to be true, and `verdicts`, `identities` and `steps` judge them.
A question: `tasks`, `posing` and `problems` compute its answer, and
`keys` and `truths` compare its key.
"""
