"""Coach's first tab: whom to meet first, and why. It names everyone, so it is for the team's lead alone."""

import streamlit as st

from eotdash.analysis.coaching.meetings import Concern, concerns, decisions_of
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.ui.results.finding_parts import is_person, offer_feedback
from eotdash.ui.results.source_view import open_source
from eotdash.ui.shell.session import ShownFit
from eotdash.ui.widgets.text import code, code_list, markdown
from eotdash.wording import count

MOST_CONCERNS = 5
"""So many get a row of their own. The box below them offers everyone."""
_WEAKER = "Makes clearly more mistakes than the middle of the team."


def show_whom_to_meet(shown: ShownFit) -> None:
    diagnosis, decisions = shown.diagnosis, shown.project.decisions()
    found = diagnosis.once(concerns)
    decided = {each.source.id: len(decisions_of(decisions, each.source.id)) for each in found}
    people = [each for each in found if is_person(diagnosis, each.source.name)]
    waiting = [each for each in people if not decided[each.source.id]]

    st.markdown(f"#### {_headline(diagnosis, found, people, waiting)}")
    if "person" in diagnosis.kinds:
        st.caption(
            "Start a meeting **before you share the screen**. It names no colleague, and hides the menu "
            "until you end it."
        )
    in_order = [*waiting, *(each for each in found if each not in waiting)]
    for place, concern in enumerate(in_order[:MOST_CONCERNS]):
        _show_concern(diagnosis, concern, decided[concern.source.id], is_first=place == 0)
    if rest := [each.source.name for each in in_order[MOST_CONCERNS:]]:
        st.markdown(f"Something also stands out in {code_list(rest)}.")
    _offer_anyone(diagnosis, [each.source.name for each in in_order])


def _headline(
    diagnosis: Diagnosis, found: list[Concern], people: list[Concern], waiting: list[Concern]
) -> str:
    if waiting:
        when = "first" if len(waiting) == len(people) else "next"
        return f"Meet {code(waiting[0].source.name)} {when}."
    if people:
        return "You have met everyone who stands out. Add the next round to see whether it helped."
    if "person" not in diagnosis.kinds:
        return "A model or a rule gets no meeting. Its author gets the list of its mistakes."
    if found:
        return "No person stands out. For a model or a rule, its author gets the list of mistakes."
    if not diagnosis.review.inquiry.judged.any():
        return "These votes can't show who needs help. A meeting can still go through the disputed items."
    return "Nobody stands out, so no meeting is urgent."


def _show_concern(diagnosis: Diagnosis, concern: Concern, decided: int, is_first: bool) -> None:
    name = concern.source.name
    badges = [f":orange-badge[{flag}]" for flag in dict.fromkeys(each.kind.flag for each in concern.findings)]
    if concern.is_weaker:
        badges.append(":orange-badge[clearly weaker]")
    if decided:
        badges.append(f":blue-badge[{count(decided, 'item')} gone through]")
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            title = " ".join([code(name), *badges])
            st.button(title, f"source {name}", on_click=open_source, args=(name,), type="tertiary")
            if concern.findings:
                gravest = concern.findings[0]
                st.markdown(f"**{markdown(gravest.headline)}** {markdown(gravest.evidence)}")
            else:
                st.markdown(f"**{_WEAKER}** They follow no pattern, so go through some together.")
        label = "Meet again" if decided else "Start a meeting"
        offer_feedback(diagnosis, name, f"concern {name}", label, primary=is_first and not decided)


def _offer_anyone(diagnosis: Diagnosis, first: list[str]) -> None:
    label = "Meet anyone" if "person" in diagnosis.kinds else "Any source"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        everyone = list(dict.fromkeys([*first, *sorted(diagnosis.votes.sources)]))
        source = st.selectbox(label, everyone, None, placeholder="Choose a source", width=360)
        if source is not None:
            offer_feedback(diagnosis, source, "chosen", "Start the meeting", primary=True)
