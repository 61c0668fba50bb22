import pickle

from eotdash.errors import InputError
from eotdash.message import PROSE, Message, Share
from eotdash.ui.widgets.text import markdown


def test_each_interface_writes_the_same_facts_in_its_own_way():
    note = Message(
        "Took {values:2} on {part} of {n:item}{--abstain}.", values=["*a*", "{b}", "c"], part=Share(1, 4), n=4
    )
    assert str(note) == "Took '*a*', '{b}' and 1 more on 1 of 4 (25%) of 4 items (--abstain)."
    assert note.say(PROSE) == "Took “*a*”, “{b}” and 1 more on 1 of 4 (25%) of 4 items."
    assert markdown(note) == "Took `*a*`, `{b}` and 1 more on 1 of 4 (25%) of 4 items."


def test_an_error_keeps_its_facts_across_processes():
    error = pickle.loads(pickle.dumps(InputError(Message("No {name}.", name="x"))))
    assert (str(error), markdown(error.message)) == ("No 'x'.", "No `x`.")
