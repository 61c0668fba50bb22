"""The last touches to the reading that won: its items' names, its other questions, and its probabilities."""

from dataclasses import replace

import numpy as np

from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.cells import is_number
from eotdash.readers.column import count_distinct, determines, joint
from eotdash.readers.guess.asking import question_about
from eotdash.readers.guess.evidence import Sample
from eotdash.readers.guess.long import label_columns
from eotdash.readers.guess.numbers import are_probabilities
from eotdash.readers.guess.sheet import Candidate, Sheet
from eotdash.readers.recipe import Role
from eotdash.readers.thresholds import A_HANDFUL, FIRST_VALUES, SAMPLE, Against


def finished(sheet: Sheet, best: Candidate) -> Candidate:
    layout = best.layout
    if layout.shape == "long" and not layout.headers:
        if best.against >= Against.NAMELESS and not layout.by_file:
            best = best.doubting(Message("The columns' names say little, so their values decided."))
        if others := _other_questions(sheet, best):
            best = best.becoming(replace(layout.giving(Role.VOTE, *others), headers=("question",)))
    best = _with_probabilities(sheet, best)
    return best.becoming(best.layout.giving(Role.IGNORED, *_varying(sheet, best)))


def with_own_ids(sheet: Sheet, found: Candidate) -> Candidate:
    """Gold goes by the user's ids, so those name the items better than a text or a row's number does."""
    layout = found.layout
    if len(columns := layout.having(Role.ITEM)) != 1 or Role.ITEM in sheet.flags.settled:
        return found
    item = sheet.cells[columns[0]]
    is_numbered = columns[0] in (names.KEY, names.ROW, "index") and item.some[:2] == ["0", "1"]
    for name in layout.having(Role.ABOUT, Role.TEXT) if item.reads_as_text or is_numbered else ():
        own = sheet.cells[name]
        is_id = not any(" " in text or (is_number(text) and "." in text) for text in own.some)
        is_as_fine = len(own.texts) == own.distinct == item.distinct >= A_HANDFUL
        if is_id and is_as_fine and determines(own.codes, item.codes):
            freed = layout.giving(Role.IGNORED if is_numbered else Role.ABOUT, *columns)
            return found.becoming(freed.giving(Role.ITEM, name))
    return found


def _other_questions(sheet: Sheet, best: Candidate) -> list[str]:
    """Other columns that vary as votes do. Beside a "label", only those on which the sources agree."""
    layout, label, found = best.layout, best.layout.votes[0], list[str]()
    # A column may only say whether the vote matches the known label.
    said, known = (sheet.cells[each].at(slice(SAMPLE)) for each in (label, layout.first(Role.KNOWN) or label))
    is_right = np.array(list(map(str.__eq__, said, known)), int)
    for name in [name for name in label_columns(sheet) if layout.columns[name] == Role.ABOUT][:FIRST_VALUES]:
        ours, theirs = (sheet.cells[each].codes[:SAMPLE] for each in (label, name))
        recodings = (ours, is_right) if layout.having(Role.KNOWN) else (ours,)
        sample = Sample.of(sheet, layout.giving(Role.ABOUT, *layout.votes).giving(Role.VOTE, name))
        is_recoded = any(determines(each, theirs) and determines(theirs, each) for each in recodings)
        varies = not (
            is_recoded or determines(sample.unit, sample.label) or determines(sample.source, sample.label)
        )
        is_peer = names.key(label) not in names.LABEL or names.mentions(name, names.ASPECT_WORDS)
        is_peer &= not sheet.points_for_scores([name])
        if names.inner_name(name) in sheet.options.menus or (varies and (is_peer or sample.agrees)):
            found.append(name)
    return found


def _with_probabilities(sheet: Sheet, best: Candidate) -> Candidate:
    """Numbers from 0 to 1 may be a model's probability of yes, or a person's score. Only a name tells."""
    layout, options, votes = best.layout, sheet.options, best.layout.having(Role.VOTE)
    is_told = options.ordered is not None or options.grades or options.role or len(options.classes or ()) > 2
    if not votes or is_told or not are_probabilities(sheet.cells, votes):
        return best
    other = best.becoming(layout.giving(Role.PROBABILITY, *votes))
    if names.mostly_mention(votes, names.PROBABILITY_WORDS):
        return other
    by_people = names.mostly_mention(layout.having(Role.SOURCE) or votes, names.PERSON)
    are_few = sheet.voting[votes[0]] is sheet.cells[votes[0]]
    if by_people or are_few or names.mostly_mention(votes, ("rating",)):
        return best
    if not any(Sample.of(sheet, each.layout).agrees for each in (best, other)):
        return best
    raise question_about(sheet, [other, best])


def _varying(sheet: Sheet, best: Candidate) -> list[str]:
    """The columns that mostly differ between the votes on one item, and so say nothing about that item."""
    layout, found = best.layout, list[str]()
    if not layout.having(Role.ITEM, Role.PAIR) or "block" in layout.named:
        return found
    ids = joint(
        *(sheet.cells[name].codes[:SAMPLE] for name in layout.having(Role.ITEM, Role.PAIR, Role.TEXT))
    )
    for name in layout.having(Role.ABOUT):
        rows, codes = sheet.cells[name].filled[:SAMPLE], sheet.cells[name].codes[:SAMPLE]
        varies = count_distinct(ids[rows], codes[rows]) > 3 / 2 * count_distinct(ids[rows])
        if varies and name not in sheet.flags.given and names.key(name) not in names.LINK:
            found.append(name)
    return found
