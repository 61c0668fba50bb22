"""What fit.json holds."""

import json
import platform
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from eotdash import __version__
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.verdict import judge
from eotdash.reports.yardstick import Yardstick


def summary(diagnosis: Diagnosis, notes: Sequence[str]) -> dict[str, Any]:
    posterior, verdict, score = (
        diagnosis.posterior,
        diagnosis.once(judge),
        diagnosis.measures.against_majority,
    )
    stick = Yardstick(diagnosis.votes)
    resolved = {
        "temperature": posterior.temperature,
        "lam": posterior.settings.lam_for(posterior.cost.shape[-1]),
    }
    record = {
        "settings": posterior.settings.to_json() | resolved,
        "versions": {"eotdash": __version__, "python": platform.python_version()}
        | {name: version(name) for name in ("jax", "numpyro", "numpy")},
        "diagnostics": asdict(posterior.diagnostics),
        "warnings": [str(each) for each in (*verdict.alerts, *verdict.cautions)],
        "seconds": posterior.seconds,
        "verdict": verdict.headline,
        "ceiling": posterior.ceiling,
        "classes": posterior.classes,
        "notes": notes,
        "gold": score
        and {"items": score.gain.items, "accuracy": score.model, "majority_accuracy": score.majority}
        | {
            "gain_low": score.gain.low,
            "gain_high": score.gain.high,
            "cross_validated": score.cross_validated,
            "random_sample": score.drawn,
        }
        | (
            {
                "error": stick.figure(score.model_closeness),
                "majority_error": stick.figure(score.majority_closeness),
            }
            if diagnosis.votes.question.ordered
            else {}
        ),
        "label_accuracy": diagnosis.measures.accuracy and asdict(diagnosis.measures.accuracy),
        "label_error": diagnosis.measures.error and asdict(diagnosis.measures.error),
        "kinds": dict(Counter(diagnosis.kinds)),
        "ordered": diagnosis.votes.question.ordered,
        "camps": diagnosis.divide.members if diagnosis.divide else [],
        "reference": diagnosis.votes.roster.reference,
        "prune": diagnosis.suggestion.sources,
    }
    # JSON has no NaN, which is what R-hat is for a chain that never moved.
    return dict(json.loads(json.dumps(record), parse_constant=lambda _: None))
