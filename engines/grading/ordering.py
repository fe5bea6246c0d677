"""Put items in order. Items with the same text, like a sentence's two "the", may change places."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from typing import Any

from engines.grading.cards import cards, dealt, reworded
from engines.grading.question import Grade, InvalidResponse, Question, Response
from engines.grading.scores import credit_for


class Ordering(Question):
    answered_with = ("order",)

    def __init__(self, spec: Mapping[str, Any]) -> None:
        super().__init__(spec)
        self.scheme: str = spec.get("scheme", "proportional")
        self.items = cards(self.id, "item", spec["items"])
        backwards = list(enumerate(spec["items"]))[::-1]
        self._places = {
            id: [place for place, other in backwards if other == text]
            for id, text in self.items.items()
        }

    def check(self, response: Response) -> None:
        super().check(response)
        order = response.order or ()
        self._require_known("order", "item", order, self.items)
        if len(set(order)) < len(order):
            raise InvalidResponse("order", "An item is listed twice.")

    def for_student(self) -> dict[str, Any]:
        return super().for_student() | {"items": dealt(self.items)}

    def key(self) -> dict[str, Any]:
        return {"order": list(self.items)}

    def carry(self, response: Response, earlier: Question) -> Response:
        if not isinstance(earlier, Ordering) or not response.order:
            return response
        ids = reworded(earlier.items, self.items)
        return Response(order=[ids.get(id, id) for id in response.order])

    def _grade(self, response: Response, locale: str) -> Grade:
        # Any one item is in order by itself, so the first earns nothing.
        right = max(0, self._most_in_order(dict.fromkeys(response.order or ())) - 1)
        return self._award(credit_for(self.scheme, right, len(self.items) - 1))

    def _most_in_order(self, order: Iterable[str]) -> int:
        """The longest common subsequence with the key: one misplaced item costs one item.

        `ends[n]` is the earliest place at which a run of n + 1 items can end. An item's places
        are tried from last to first, so that it cannot extend a run of its own.
        """
        ends: list[int] = []
        for id in order:
            for place in self._places.get(id, ()):
                length = bisect_left(ends, place)
                ends[length : length + 1] = [place]
        return len(ends)
