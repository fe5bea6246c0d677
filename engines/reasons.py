"""Why an activity is advised, in words for the learner."""

from enum import Enum, auto


class Reason(Enum):
    LEARN = auto()
    LEARN_FOR_GOAL = auto()
    PRACTISE = auto()
    PRACTISE_FOR_GOAL = auto()
    CHECK = auto()
    CHECK_AGAIN = auto()
    BEGIN = auto()
    ADVANCE = auto()
    CONFIRM = auto()
    REVIEW = auto()


# {skill} is the skill advised; {other} is the one that it serves or follows.
WORDING = {
    "en": {
        Reason.LEARN: "{skill} is not secure yet. Go over it before your next quiz.",
        Reason.LEARN_FOR_GOAL: "{other} builds on {skill}, so go over {skill} first.",
        Reason.PRACTISE: "Practise {skill} to make it secure.",
        Reason.PRACTISE_FOR_GOAL: "Practise {skill}: once it is secure, {other} will be easier.",
        Reason.CHECK: "{other} builds on {skill}. A short quiz will show if that is the trouble.",
        Reason.CHECK_AGAIN: "{other} is still hard, so check {skill}, which it builds on, again.",
        Reason.BEGIN: "{skill} is a good next step.",
        Reason.ADVANCE: "You did well on {other}, so you are ready for {skill}.",
        Reason.CONFIRM: "Your last quiz on {skill} went well. Come back to it to make it stick.",
        Reason.REVIEW: "Review {skill} to keep it fresh.",
    },
    "vi": {
        Reason.LEARN: "Em chưa nắm vững {skill}. Hãy xem lại trước khi làm bài tiếp theo.",
        Reason.LEARN_FOR_GOAL: "{skill} là nền tảng của {other}, nên em hãy ôn {skill} trước.",
        Reason.PRACTISE: "Hãy luyện tập thêm để nắm vững {skill}.",
        Reason.PRACTISE_FOR_GOAL: "Hãy luyện tập {skill}: nắm vững rồi, em sẽ học {other} dễ hơn.",
        Reason.CHECK: "{skill} là nền tảng của {other}. Hãy làm một bài ngắn để tự kiểm tra.",
        Reason.CHECK_AGAIN: "{other} vẫn còn khó, nên em hãy kiểm tra lại phần nền tảng {skill}.",
        Reason.BEGIN: "{skill} là bước tiếp theo phù hợp với em.",
        Reason.ADVANCE: "Em đã làm tốt {other} và sẵn sàng học {skill}.",
        Reason.CONFIRM: "Bài {skill} gần nhất em làm tốt. Hãy làm lại để nhớ lâu hơn.",
        Reason.REVIEW: "Hãy ôn lại {skill} để không quên.",
    },
}


def explain(reason: Reason, locale: str, skill: str, other: str) -> str:
    """In the language of a locale such as `vi` or `vi_VN`; in English if we do not have it."""
    wording = WORDING.get(locale[:2].lower(), WORDING["en"])
    return wording[reason].format(skill=skill, other=other)
