"""The examples that one click loads."""

from collections.abc import Callable
from dataclasses import dataclass

from eotdash.examples import experts, judges, paper, rules, team
from eotdash.votes import Votes


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    load: Callable[[], Votes]


EXAMPLES = (
    Example(
        "Annotator team (simulated)",
        "Fourteen simulated annotators sort support tickets into five classes, in two rounds. "
        "Several have a planted fault, and one of those improves.",
        team.load,
    ),
    Example(
        "Biased LLM judges (simulated)",
        "Eight simulated judges pick the right sum, and most favour long answers. "
        "Label 30 items on Check to see which camp is right.",
        judges.load,
    ),
    Example(
        "Experts and LLMs (simulated)",
        "Three simulated experts and five simulated judges grade summaries from 1 to 5. "
        "Could a judge stand in for an expert?",
        experts.load,
    ),
    Example(
        "Spam rules (simulated)",
        "Twelve keyword rules vote on simulated comments. Each votes one class or stays silent, "
        "and not all of them help.",
        rules.load,
    ),
    Example(
        "The paper's sources (simulated)",
        "Eight good and four bad simulated sources, drawn from the model as in the paper's Table 1.",
        paper.load,
    ),
)
