"""What may be shown of an item. Its addresses come from a user's file, so none is opened here."""

import re
from dataclasses import dataclass

import pandas as pd

from eotdash.votes import Votes

_EMBEDDED = re.compile(r"data:image/(png|jpe?g|gif|webp|bmp|avif);base64,[A-Za-z0-9+/=\s]+", re.I)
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


def exhibit(votes: Votes, item: int) -> Exhibit:
    row = votes.item_info.iloc[item]
    text, image, link = (
        "" if pd.isna(row.get(name)) else str(row[name]).strip() for name in ("text", "image", "link")
    )
    link = link if _REMOTE.fullmatch(link) else ""
    if _EMBEDDED.fullmatch(image):
        return Exhibit(text, embedded_image="data:" + "".join(image[5:].split()), link=link)
    if _REMOTE.fullmatch(address := image.replace(" ", "%20")):
        return Exhibit(text, remote_image=address, link=link)
    name = (
        "embedded in a format that is not shown"
        if image.startswith("data:")
        else re.split(r"[/\\]", image)[-1]
    )
    return Exhibit(text, image_name=name[:200], link=link)
