"""The feedback that grading itself gives, in the student's language."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Remark:
    english: str
    vietnamese: str

    def to(self, locale: str) -> str:
        return self.vietnamese if locale.partition("_")[0] == "vi" else self.english


VOIDED = Remark(
    "This question was withdrawn. Everyone gets its points.",
    "Câu hỏi này đã được hủy. Mọi học sinh đều được trọn điểm của câu này.",
)
NOT_A_NUMBER = Remark(
    "This is not a number that can be graded. Write it like 12, -0.5, 3/4 or 2e-3, with no unit.",
    "Câu trả lời không phải là một số hợp lệ. Hãy viết như 12; -0,5; 3/4 hoặc 2e-3, "
    "không kèm đơn vị.",
)
TOO_LONG = Remark(
    "This is too long for a short answer.",
    "Câu trả lời quá dài đối với câu hỏi trả lời ngắn.",
)
