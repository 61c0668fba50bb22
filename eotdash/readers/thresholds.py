"""Every number that a guess goes by. What reading refuses outright is in `limits`."""

# Shares. They leave room for typos and gaps, and no guess hangs on their exact values.
HARDLY_ANY = 0.05
A_FEW = 0.1
SOME = 0.25
MOST = 0.7
NEARLY_ALL = 0.9
ALL_BUT_SLIPS = 0.95

# How much is looked at, so that a guess takes no longer for a large file.
FIRST_VALUES = 200  # Distinct values of a column, or rows above and below a header.
FIRST_COLUMNS = 50
SAMPLE = 3000  # Votes or rows.
FEWEST_SAMPLED_ITEMS = 60  # However many sources vote on each.
FINALISTS = 6  # Readings whose repeat votes are looked into.
CANDIDATES = 5  # Columns that are tried in each role.

# How much it takes to see a pattern.
A_HANDFUL = 5
ENOUGH = 8  # Rows or values that don't line up by chance.
PLENTY = 16  # The same, for a pattern that removes a column or makes reading ask.

# What classes look like.
FEW_CLASSES = 12  # More are unusual, and a text that takes more values is seldom a class.
MANY_CLASSES = 30  # More, each used about once, are ids. So many fractions are measurements.
WORDY = 4  # Words. From here, or from so many letters, a value reads as text.
LONG_TEXT = 60
MOST_GRADES = 21  # More distinct numbers are scores, or codes.
USUAL_GRADES = 11  # What scores are rounded to, unless the user says.
MOST_UNNAMED_QUESTIONS = 60  # A column with more values, and no name to go by, is part of the item.
STRAY_VOTES = 2  # So few votes for a class, where the others have dozens, are typos.
STRAY_SHARE = 0.03
SAME_TEXT = 0.88  # Of their letters. Two texts under one id that are so alike were only touched up.
SAME_COLUMNS = 0.6  # Two exports that share so much of their many fields are of one kind.
ROUNDING = 0.051  # A mean or a share that was saved with one decimal is off by no more.

SLIPS = {"unlike its team": 0.5, "last": 1.0, "other": 3.0, "like its team": 5.0}
"""A column that is always the others' majority is asked about if a flawless source would differ from that
majority so often. Less is needed where its name or its place sets it apart."""

# Agreement, as kappa between sources.
CLEAR_AGREEMENT = 0.25  # Any real team reaches it, and more earns a reading nothing.
AGREED_MARK = 0.4  # Sources that agree so well on where they write "n/a" may mean it as a class.
COPIED = 0.98  # Real sources differ more. Columns that agree so well were copied into each sheet.
SIGNIFICANT = 2.0  # Standard errors.
SAME_QUESTION = 0.6  # Of the agreement within two questions. If as much holds across them, they are one.


class Against:
    """Points against a reading: for what its columns are called, and for what it makes of the votes."""

    SURE = 0.0  # "annotator" as the source.
    LIKELY = 0.5  # "user" as the source.
    HINTED = 1.0  # "checked by" as the source.
    UNKNOWN = 1.5  # A name that says nothing.
    UNLIKELY = 2.5  # Several such names, or one that fits another role.
    ODD = 4.0  # A name that says otherwise.
    ABSURD = 6.0

    FLAW = 2.0  # Votes that describe the item or the source, or that have one class.
    NO_OVERLAP = 4.5  # Every item has one source.
    REPEATS = 7.0  # Every vote repeats another.
    CROWDING = 0.75  # Each doubling of the sources against the items. Also earned where nothing repeats.
    AGREEMENT = 5.0  # Earned by sources that clearly agree.
    NO_VOTES = 20.0

    CLOSE = 1.25  # A rival within so many points is asked about.
    NAMELESS = 3.0  # From so many, the columns' names say next to nothing.
    SENSELESS = 8.0  # From so many, even the best reading is asked about.
