"""What each role of a column is called on the page, and its colour."""

from eotdash.readers.recipe import Role

ROLES = {
    Role.ITEM: "Item",
    Role.SOURCE: "Source",
    Role.VOTE: "Vote",
    Role.IGNORED: "Ignored",
    Role.QUESTION: "Question",
    Role.KNOWN: "Known label",
    Role.TEXT: "Item's text",
    Role.ABOUT: "About item",
    Role.CONFIDENCE: "Confidence",
    Role.PROBABILITY: "Probability",
    Role.PAIR: "In a pair",
    Role.TIME: "Time",
    Role.ROUND: "Round",
    Role.GROUP: "Group",
    Role.PRICE: "Price",
    Role.STATUS: "Status",
    Role.RECORD: "Record id",
}

# Okabe and Ito's colours. What belongs to the item, the source or the vote has a shade of theirs.
COLOURS = {
    Role.ITEM: "#0072B2",
    Role.PAIR: "#0072B2",
    Role.SOURCE: "#E69F00",
    Role.QUESTION: "#CC79A7",
    Role.VOTE: "#009E73",
    Role.PROBABILITY: "#009E73",
    Role.KNOWN: "#D55E00",
    Role.CONFIDENCE: "#8CCFB8",
    Role.TEXT: "#56B4E9",
    Role.ABOUT: "#A6D5F2",
    Role.GROUP: "#E0CE3A",
    Role.PRICE: "#E0CE3A",
    **dict.fromkeys((Role.TIME, Role.ROUND, Role.STATUS, Role.RECORD), "#8A8A8A"),
}
