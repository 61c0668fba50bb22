"""Class probabilities from a saved fit, with no refit and no JAX."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.special import softmax

from eotdash.arrays import Codes, Floats, Rows
from eotdash.errors import InputError
from eotdash.posterior import Fit, Posterior
from eotdash.soft_labels import class_chances
from eotdash.tally.copies import voice_shares
from eotdash.tally.counting import voices
from eotdash.tally.overlap import Overlap
from eotdash.votes import UNKNOWN, Votes

_VOTES_AT_ONCE = 50_000


def predict(posterior: Posterior, votes: Votes) -> Floats:
    """(items, fitted classes). Sources and classes are matched by name; unknown sources are ignored."""
    return _soft_labels(posterior, _log_joint(posterior, votes))


def impartial(posterior: Posterior, found: Overlap) -> Posterior:
    """Where the overlaps can't say who is better, the fit's choice is arbitrary, so all count alike."""
    evidence, alike = posterior.evidence.copy(), ~found.assessable & (posterior.side == UNKNOWN)
    for part in np.unique(found.part[alike]):
        members = alike & (found.part == part)
        evidence[members] = evidence[members].mean(axis=0)
    return replace(posterior, evidence=evidence)


def node_probabilities(posterior: Posterior, votes: Votes) -> Floats:
    """(items, nodes): the posterior of each item's y."""
    return softmax(_log_joint(posterior, votes), axis=1)


def judged_by_others(fit: Fit) -> Floats:
    """(votes, classes): what each vote's item is, going by every source but the voter and its copies."""
    votes, posterior = fit.votes, fit.posterior
    everyone, family = _log_joint(posterior, votes), posterior.family[votes.source]
    speaker, voice = voices(votes.item, family), voice_shares(votes, posterior.family)
    own = _tally(posterior, speaker, len(votes), votes.source, votes.label, voice)
    silence = np.zeros_like(posterior.silence)
    np.add.at(silence, posterior.family, posterior.silence)

    judged = np.empty((len(votes), len(votes.classes)), np.float32)
    for start in range(0, len(votes), _VOTES_AT_ONCE):
        part = slice(start, start + _VOTES_AT_ONCE)
        voter = own[speaker[part]] @ _evidence_rows(posterior) + silence[family[part]]
        judged[part] = _soft_labels(posterior, everyone[votes.item[part]] - voter)
    anchor = votes.anchor[votes.item]
    judged[anchor != UNKNOWN] = np.eye(len(votes.classes))[anchor[anchor != UNKNOWN]]
    return judged


def _log_joint(posterior: Posterior, votes: Votes) -> Floats:
    fitted_source = _positions(votes.sources, posterior.sources)
    source, label = fitted_source[votes.source], _positions(votes.classes, posterior.classes)[votes.label]
    known = source != UNKNOWN
    if len(votes) and not known.any():
        raise InputError("None of these votes comes from a source that the fit has seen.")
    if (label[known] == UNKNOWN).any():
        unseen = votes.classes[votes.label[known][label[known].argmin()]]
        raise InputError(f"The fit has never seen the class {unseen!r}. Fit again with these votes included.")
    # Unknown sources get a family number too, though none of their votes is left to use it.
    voice = voice_shares(votes.select(known), posterior.family[fitted_source])
    said = _tally(posterior, votes.item[known], len(votes.items), source[known], label[known], voice)
    return posterior.log_weights + posterior.silence.sum(axis=0) + said @ _evidence_rows(posterior)


def _positions(names: tuple[str, ...], fitted: tuple[str, ...]) -> Codes:
    position = {name: index for index, name in enumerate(fitted)}
    return np.array([position.get(name, UNKNOWN) for name in names], np.int32)


def _tally(
    posterior: Posterior, row: Rows, rows: int, source: Codes, label: Codes, voice: Floats
) -> sparse.csr_array:
    sources, classes, _ = posterior.evidence.shape
    return sparse.csr_array((voice, (row, source * classes + label)), shape=(rows, sources * classes))


def _evidence_rows(posterior: Posterior) -> Floats:
    return posterior.evidence.reshape(-1, len(posterior.nodes))


def _soft_labels(posterior: Posterior, log_joint: Floats) -> Floats:
    # NumPy reduces across long rows far faster than along short ones.
    by_node = np.ascontiguousarray(log_joint.T)
    preset = posterior.settings.preset
    return class_chances(by_node, posterior.log_weights, posterior.nodes, posterior.hedge, preset)
