"""What may be shown of an item. Its addresses come from a user's file, so none is opened here."""

import re
from dataclasses import dataclass, replace

import pandas as pd

from eotdash.votes import Votes

_EMBEDDED = re.compile(r"data:image/(png|jpe?g|gif|webp|bmp|avif);base64,[A-Za-z0-9+/=\s]+", re.I)
_IMAGE_FILE = re.compile(r"\S+\.(png|jpe?g|gif|webp|bmp|avif)(\?\S*)?", re.I)
_ABOUT_THE_VOTES = re.compile(
    r"note|comment|remark|reason|rationale|explanation|annotator|rater|worker", re.I
)
_WHO_WROTE_IT = re.compile(r"(system|model)[\W_]*([ab12]|name|id)?", re.I)
_REMOTE = re.compile(r"https?://[\w.:@%-]+([/?#]\S*)?", re.I)


@dataclass(frozen=True)
class Exhibit:
    """Each part is empty where the item has none. Other item columns may name people, and stay out."""

    text: str = ""
    embedded_image: str = ""
    """A data address: showing it fetches nothing."""
    remote_image: str = ""
    """A web address, to be fetched only when someone asks."""
    image_name: str = ""
    """The file name of an image that can't be shown, such as one on a disk."""
    link: str = ""
    title: str = ""


def exhibit(votes: Votes, item: int) -> Exhibit:
    row = votes.items.columns.iloc[item]
    return _exhibit(*(_cell(row, name) for name in ("text", "image", "link")))


def exhibits(votes: Votes, item: int) -> list[Exhibit]:
    """Each text field and image of the item. Its link is left out, since a task's page shows the votes."""
    cells = {name: _cell(votes.items.columns.iloc[item], name) for name in shown_columns(votes)}
    found = []
    for name, cell in cells.items():
        is_image = name == "image" or _EMBEDDED.match(cell) or _IMAGE_FILE.fullmatch(cell)
        if cell:
            found.append(replace(_exhibit("", cell) if is_image else _exhibit(cell), title=name))
    return found


def shown_columns(votes: Votes) -> list[str]:
    """The columns that are the item itself. Classes, scores and remarks would give the votes away.

    The name of the system that wrote an answer would sway whoever judges it.
    """
    classes, shown = {name.casefold() for name in votes.classes}, []
    for name, column in votes.items.columns.head(500).items():
        values = column[column.fillna("") != ""]
        telling = values.str.casefold().isin(classes) | pd.to_numeric(values, errors="coerce").notna()
        gives_away = name == "link" or _ABOUT_THE_VOTES.search(name) or telling.mean() > 0.9
        if name in ("text", "image") or not (gives_away or _WHO_WROTE_IT.fullmatch(name)):
            shown.append(name)
    return shown


def _cell(row: pd.Series, name: str) -> str:
    return "" if pd.isna(row.get(name)) else str(row[name]).strip()


def _exhibit(text: str, image: str = "", link: str = "") -> Exhibit:
    link = link if _REMOTE.fullmatch(link) else ""
    if _EMBEDDED.fullmatch(image):
        return Exhibit(text, embedded_image="data:" + "".join(image[5:].split()), link=link)
    if _REMOTE.fullmatch(address := image.replace(" ", "%20")):
        return Exhibit(text, remote_image=address, link=link)
    if image.startswith("data:"):
        return Exhibit(text, image_name="embedded in a format that is not shown", link=link)
    return Exhibit(text, image_name=re.split(r"[/\\]", image)[-1][:200], link=link)
