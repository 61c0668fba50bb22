"""Which tabs the Agreement page has. Each shows only when the votes call for it."""

from collections.abc import Callable
from functools import partial

from eotdash.analysis.groups.agreement import MOST_SOURCES
from eotdash.analysis.groups.slices import slice_columns
from eotdash.ui.agreement import breakdowns
from eotdash.ui.agreement.opened import OpenedForm
from eotdash.ui.agreement.paper import show_for_a_paper
from eotdash.ui.agreement.slices import show_slices
from eotdash.ui.agreement.stand_ins import show_stand_ins
from eotdash.ui.results.camps import show_camps
from eotdash.workspace.project import Project


def tabs_for(project: Project, form: OpenedForm) -> dict[str, Callable[[], None]]:
    """By title. The first is the one that opens."""
    study, sources = form.study, len(form.study.compared)
    tabs: dict[str, Callable[[], None]] = {}
    if form.stand_ins:
        tabs["Stand-ins"] = partial(show_stand_ins, project, form, form.stand_ins)
    if study.divide:
        tabs["Camps"] = partial(show_camps, study.divide)
    if study.items:
        if len(set(study.group_of)) > 1:
            tabs["Groups"] = partial(breakdowns.show_groups, study)
        if 2 < sources <= MOST_SOURCES:
            tabs["Pairs"] = partial(breakdowns.show_pairs, study)
        tabs["Classes"] = partial(breakdowns.show_classes, study)
        if sources > MOST_SOURCES:  # Only some of the pairs are shown, so they don't come first.
            tabs["Pairs"] = partial(breakdowns.show_pairs, study)
        if sources > 2:
            tabs["Sources"] = partial(breakdowns.show_sources, study)
        if slice_columns(study.votes):
            tabs["Slices"] = partial(show_slices, study)
    if len(form.questions) > 1:
        tabs["Questions"] = partial(breakdowns.show_questions, form.studies)
    if tabs:
        tabs["For a paper"] = partial(show_for_a_paper, project)
    return tabs
