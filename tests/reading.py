"""Files to votes in one step, which the command line and the Data page each take in two."""

from eotdash.readers.open.files import open_files
from eotdash.readers.options import GUESS
from eotdash.readers.read import read_tables
from eotdash.readers.side_tables import open_side_file


def read_files(files, options=GUESS, items=None, gold=None, anchor=None):
    return read_tables(open_files(files, options), options, *map(open_side_file, (items, gold, anchor)))
