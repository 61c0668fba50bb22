"""`eotdash report`: the team's report and one for each source."""

import argparse
from pathlib import Path

from eotdash.cli import Commands, questions
from eotdash.cli.reading import add_reading_arguments, input_paths, read_arguments
from eotdash.errors import InputError
from eotdash.settings import Settings


def register(subparsers: Commands) -> None:
    parser = subparsers.add_parser(
        "report",
        help="write feedback reports for the team and for each source",
        description="FILE is a file of votes, which is fitted at the default settings; a folder that "
        "`eotdash fit` wrote; an exported project; or the name of a saved project. "
        "A project brings the decisions of its meetings.",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    questions.add_flag(parser, "cover every question in a file of votes")
    add_reading_arguments(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from eotdash.reports.team import Reports, report_paths
    from eotdash.workspace.fit_folder import report_output
    from eotdash.workspace.fitting import fit_votes
    from eotdash.workspace.reopening import is_file_of_votes, reopen

    output = report_output(args.out)
    if is_file_of_votes(args.files[0]):
        readings = questions.read_all(args) if args.all_questions else {"": read_arguments(args)}
        sources = {source for reading in readings.values() for source in reading.votes.sources}
        output.check(["team.html", *report_paths(list(sources)).values()], input_paths(args))
        settings = Settings(text=args.text)
        if len(readings) > 1:
            reports = questions.fit_each(readings, settings).reports()
        else:
            reports = Reports(fit_votes(next(iter(readings.values())).votes, settings))
    else:
        reports = reopen(args.files[0])
        _refuse_reading_flags(args)
    output.write(reports.files())
    print(f"Wrote {args.out / 'team.html'}, and a report for each source in {args.out / 'sources'}.")


def _refuse_reading_flags(args: argparse.Namespace) -> None:
    plain = argparse.ArgumentParser()
    add_reading_arguments(plain)
    defaults = vars(plain.parse_args(["--", str(args.files[0])]))
    if any(getattr(args, name) != value for name, value in defaults.items()):
        raise InputError("A saved fit or a project is already read. Give it alone, with no reading flags.")
