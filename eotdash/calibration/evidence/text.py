"""What an item's words say. Beside votes much of that is old news, so it has another weight without them."""

from eotdash.arrays import Floats
from eotdash.calibration.block import Guide
from eotdash.calibration.sight import Sight


def text(sight: Sight) -> Floats | None:
    return None if sight.text is None else _scores(sight, sight.text) * sight.has_votes


def text_alone(sight: Sight) -> Floats | None:
    return None if sight.text is None else _scores(sight, sight.text) * ~sight.has_votes


def _scores(sight: Sight, by_item: Floats) -> Floats:
    return by_item[sight.patterns.item][:, sight.by_class]


BLOCKS = Guide("text", text, from_votes=False), Guide("text alone", text_alone, from_votes=False)
