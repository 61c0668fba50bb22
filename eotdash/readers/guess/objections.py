"""What is wrong with a reading that beat its rivals. The best of bad readings is asked about, not taken."""

from collections.abc import Iterator, Sequence

import numpy as np

from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.column import count_distinct, determines
from eotdash.readers.guess.evidence import Sample
from eotdash.readers.guess.sheet import Candidate, Sheet
from eotdash.readers.recipe import Layout, Role
from eotdash.readers.thresholds import (
    A_HANDFUL,
    ENOUGH,
    FEW_CLASSES,
    FIRST_COLUMNS,
    SOME,
    Against,
)


def objections(sheet: Sheet, best: Candidate, points: float, others: Sequence[Layout]) -> Iterator[Message]:
    layout, sample = best.layout, Sample.of(sheet, best.layout)
    if not len(sample.row):
        return
    unused = [name for name in layout.having(Role.ABOUT, Role.IGNORED) if name in sheet.free][:FIRST_COLUMNS]
    plausible = [name for name in unused if sheet.voting[name].votes and sheet.cells[name].distinct > 1]
    is_nameless, has_rows = best.against > Against.NAMELESS, sheet.rows >= FEW_CLASSES
    if points >= Against.SENSELESS and (
        (best.against >= Against.SENSELESS and has_rows) or sample.wasted > SOME
    ):
        yield Message("However it is read, many votes repeat, are lost or share no class.")
    if sample.is_copied:
        rivals = (each for each in others if each.shape == layout.shape and each.votes != layout.votes)
        is_unnamed = (
            layout.shape == "long" and not layout.tool and names.key(layout.votes[0]) not in names.LABEL
        )
        is_telling = bool(plausible) or count_distinct(sample.item) >= ENOUGH
        if (is_unnamed and is_telling) or any(Sample.of(sheet, each).is_disputed for each in rivals):
            yield Message("The sources never differ, as where a column was copied into everyone's sheet.")
    if layout.tool:
        return
    sources = count_distinct(sample.source)
    if layout.shape != "long" and sources > 2 and sample.disagrees:
        yield Message("The sources agree less than chance would have them.")
    if layout.shape == "wide" and (people := [c for c in plausible if names.mentions(c, names.WHO)]):
        yield Message("{names} may say who voted.", names=people)
    if has_rows and _lacks_a_team(sheet, best, sample, bool(plausible)):
        yield Message("No item has votes from two sources that say anything.")
    if is_nameless and not sample.agrees and (len(plausible) > 1 or sheet.rows == 1):
        yield Message("Neither the columns' names nor the votes bear out any reading.")
    if odd := other_rows(sheet, layout, sample):
        said = "Where {name} is {values}, the answers are like no others. Those rows may hold no votes."
        yield Message(said, name=next(iter(odd)), values=next(iter(odd.values())))


def _lacks_a_team(sheet: Sheet, best: Candidate, sample: Sample, has_other_columns: bool) -> bool:
    """That is fine where the columns' names leave no doubt, as in one person's file."""
    votes = best.layout.votes
    if count_distinct(sample.source) == 1:
        return has_other_columns and names.key(votes[0]) not in names.LABEL
    if count_distinct(sample.unit, sample.source) == count_distinct(sample.unit):
        return best.against > Against.UNKNOWN
    constant = [name for name in votes if len(sheet.cells[name].texts) == 1]
    return best.layout.shape == "wide" and len(votes) - 2 < len(constant) < len(votes)


def other_rows(sheet: Sheet, layout: Layout, sample: Sample) -> dict[str, tuple[str, ...]]:
    """A column that marks rows of another kind, as a log marks its instructions, and the values that do."""
    for name in layout.having(Role.ABOUT, Role.IGNORED)[:FIRST_COLUMNS] if layout.shape == "long" else ():
        column = sheet.cells[name]
        codes = column.codes[sample.row]
        if name not in sheet.free or not 1 < column.distinct <= A_HANDFUL or determines(sample.source, codes):
            continue
        is_usual = codes == np.bincount(codes).argmax()
        usual = np.unique(sample.label[is_usual])
        odd = [code for code in np.unique(codes) if not np.isin(sample.label[codes == code], usual).any()]
        if (
            odd
            and len(usual) > 1
            and is_usual.sum() >= max(2 * ENOUGH, len(codes) / 2)
            and np.isin(codes, odd).sum() > 2
        ):
            return {name: tuple(column.texts[code] for code in odd)}
    return {}
