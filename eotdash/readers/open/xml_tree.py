"""XML, as nested records. An element's attributes are fields, and its children are lists by their tags."""

import re
from typing import Any
from xml.etree import ElementTree

from eotdash.errors import InputError
from eotdash.readers import limits
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table


def accepts(data: bytes) -> bool:
    return re.match(rb"(\xef\xbb\xbf)?\s*<(\?xml|\w+>\s*<)", data[:200]) is not None


def tables(data: bytes, options: ReadOptions) -> list[Table]:
    if b"<!ENTITY" in data:
        raise InputError("XML that defines entities of its own is not read. Save it as CSV.")
    limits.check_table(data.count(b"<"), 1)
    return [Table(records=[_record(ElementTree.fromstring(data.lstrip()))])]


def _record(element: ElementTree.Element, depth: int = 1) -> dict[str, Any]:
    limits.check_nesting(depth)
    children: dict[str, list[Any]] = {}
    for child in element:
        is_text = not len(child) and not child.attrib
        children.setdefault(child.tag, []).append(child.text if is_text else _record(child, depth + 1))
    fields = {
        tag: each[0] if len(each) == 1 and not isinstance(each[0], dict) else each
        for tag, each in children.items()
    }
    own = (element.text or "").strip()
    return element.attrib | fields | ({"value": own} if own else {})
