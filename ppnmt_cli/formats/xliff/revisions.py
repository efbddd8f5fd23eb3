"""Tracked changes and comments inside a source or a target, as Trados, memoQ and XLIFF 2 mark them."""

from copy import deepcopy

from lxml import etree

from ppnmt_cli.files.xml import Element, local_name

_DELETIONS = ("x-sdl-deleted", "x-sdl-feedback-deleted", "x-mq-tc-del")
_REVIEW_MARKS = ("x-sdl-added", "x-sdl-comment", "x-sdl-feedback", "x-sdl-location", "x-mq-", "x-comment", "comment")


def is_deletion(element: Element) -> bool:
    return local_name(element) == "del" or element.get("mtype") in _DELETIONS or element.get("{MQXliff}tctype") == "del"


def with_changes_accepted(element: Element) -> Element:
    """A copy without deleted text, and without the marks around inserted and commented text."""
    if not any(is_deletion(inner) or _is_review_mark(inner) for inner in element.iterdescendants("{*}*")):
        return element
    copy = deepcopy(element)
    comments = {start.get("id") for start in copy.iter("{*}sm") if start.get("type") == "comment"}
    for inner in list(copy.iterdescendants("{*}*")):
        if is_deletion(inner):
            inner.tag = "deleted"
        elif _is_review_mark(inner) or (local_name(inner) == "em" and inner.get("startRef") in comments):
            inner.tag = "unwrapped"
    etree.strip_elements(copy, "deleted", with_tail=False)
    etree.strip_tags(copy, "unwrapped")
    return copy


def _is_review_mark(element: Element) -> bool:
    kind = element.get("mtype") or element.get("type", "")
    return local_name(element) == "ins" or (local_name(element) in ("mrk", "sm") and kind.startswith(_REVIEW_MARKS))
