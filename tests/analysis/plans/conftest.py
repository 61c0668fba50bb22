import pytest

from tests.shopping import as_votes


@pytest.fixture(scope="session")
def fitted(fit_of):
    """`fitted(frame, skills)`: the exact fit. `change` is done to the votes first."""

    def make(frame, skills, change=lambda votes: votes, preset="default"):
        votes = change(as_votes(frame))
        return fit_of(votes, [max(skills[name], 0.34) for name in votes.sources], preset)

    return make
