"""The columns of a question sheet, the words that its cells may hold, and its template."""

from app.base.files.tables.layout import ROW_NUMBER, Layout, slug

LETTERS = "ABCDEFGHIJ"

OPTION_HEADINGS = "option #, opt #, choice #, answer #, phương án #, đáp án #, lựa chọn #"
HEADINGS = {
    "question": "question text, question, nội dung câu hỏi, câu hỏi, nội dung, text, prompt, stem",
    "answer": "correct answer, correct answers, correct option, right answer, answer key, "
    "đáp án đúng, phương án đúng, correct, key, answer, answers, đáp án",
    "id": "question id, id, mã câu hỏi, mã",
    "type": "question type, type, loại câu hỏi, dạng câu hỏi, loại, dạng",
    "title": "title, question name, name, tiêu đề",
    "tolerance": "tolerance, sai số",
    "points": "points, point, marks, mark, score, điểm, số điểm",
    "skill": "skill, skill id, kỹ năng, kĩ năng, category, topic, chủ đề, danh mục",
    "tags": "tags, tag, thẻ, nhãn",
    "feedback": "feedback, general feedback, explanation, answer explanation, giải thích, "
    "lời giải, phản hồi",
    "scheme": "scheme, cách chấm",
    "guidance": "guidance, hướng dẫn chấm",
}
UNUSED = {
    "number": f"{ROW_NUMBER}, câu, câu số",
    "picture": "image link, image url, image, picture, hình ảnh, link ảnh, ảnh, hình",
    "time": "time limit, time in seconds, time, thời gian",
    "level": "difficulty, level, độ khó, mức độ",
    "source": "source, author, nguồn, tác giả",
    "remark": "notes, note, comment, ghi chú",
}
for _place, _letter in enumerate(LETTERS, 1):
    for _column, _names in (
        ("option", f"{OPTION_HEADINGS}, {_letter}"),
        ("feedback", "feedback #, phản hồi #"),
        ("credit", "credit #"),
    ):
        HEADINGS[f"{_column} {_letter}"] = ", ".join(
            _names.replace("#", str(label)) for label in (_letter, _place)
        )

LAYOUT = Layout(HEADINGS | UNUSED, required=[["question"], ["answer", "type"]], unused=UNUSED)


def _by_word(meanings: dict[str, str]) -> dict[str, str]:
    return {slug(word): kind for kind, words in meanings.items() for word in words.split(",")}


TYPES = _by_word(
    {
        "single_choice": "single choice, single, một đáp án, một lựa chọn",
        # Most people's "multiple choice" has one key, so the number of keys decides.
        "choice": "multiple choice, multichoice, mc, mcq, choice, trắc nghiệm",
        "multiple_choice": "multiple response, multiple answer, multiple answers, multiple select, "
        "multi select, checkbox, nhiều đáp án",
        "true_false": "true false, true or false, tf, đúng sai",
        "numeric": "numeric, numerical, number, số",
        "short_text": "short text, short answer, short, fill in the blank, "
        "trả lời ngắn, điền khuyết",
        "matching": "matching, match, ghép đôi, ghép cặp, nối",
        "ordering": "ordering, order, sắp xếp",
        "statements": "statements, mệnh đề",
        "essay": "essay, open ended, tự luận",
    }
)
VERDICTS = _by_word({"true": "true, t, yes, đúng, đ", "false": "false, f, no, sai, s"})

_COLUMNS = "type question A B C D answer tolerance points skill feedback"
_EXAMPLES = """\
single_choice|What is $1/2 + 1/4$?|3/4|2/6|1/8||A||1|Fractions|Use a common denominator.
multiple_choice|Which are prime?|2|4|5|9|A, C||2|Primes|
true_false|Every square is a rectangle.|||||true||1|Shapes|
numeric|What is 11 ÷ 4?|||||2.75|0.01|1|Division|
short_text|The top number of a fraction is its…|||||numerator||1|Fractions|
matching|Match each shape to its number of sides.|triangle -> 3|square -> 4|-> 5||||1|Shapes|
ordering|Put these in order, smallest first.|1/4|1/3|1/2||||1|Fractions|
statements|The number 12 is…|even|prime|a square|a multiple of 3|T, F, F, T||1|Primes|
essay|Explain why we cannot divide by zero.|||||||4|Division|"""
TEMPLATE = (_COLUMNS.split(), [line.split("|") for line in _EXAMPLES.splitlines()])
