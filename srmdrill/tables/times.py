"""When a row was sent, from a stamp in any usual spelling."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from srmdrill.tables.students import simplified

_MONTHS = (
    "jan january janv janvier januar janner ene enero, feb february fevr fevrier februar febrero, "
    "mar march mars marz mrz marzo, apr april avr avril abr abril, may mai mayo, "
    "jun june juin juni junio, jul july juil juillet juli julio, aug august aout ago agosto, "
    "sep sept september septembre septiembre, oct october octobre okt oktober octubre, "
    "nov november novembre noviembre, dec december decembre dez dezember dic diciembre"
).split(", ")
_FILLERS = (
    "lundi mardi mercredi jeudi vendredi samedi dimanche le a montag dienstag mittwoch donnerstag "
    "freitag samstag sonntag um uhr lunes martes miercoles jueves viernes sabado domingo de del las"
)
ZONES = {"UTC": 0, "GMT": 0, "Z": 0, "BST": 1, "WET": 0, "WEST": 1, "CET": 1, "MEZ": 1, "CEST": 2}
ZONES |= {"MESZ": 2, "EET": 2, "EEST": 3, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13}
ZONES |= {
    f"{zone}{season}T": hours + (season == "D")
    for zone, hours in {"A": -4, "E": -5, "C": -6, "M": -7, "P": -8, "AK": -9}.items()
    for season in "SD"
}
"""Each zone is this many hours ahead of UTC."""
_RESPELLINGS: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (re.compile(r"(?i)\b([ap])\. ?m\.?"), r"\1m"),
    (re.compile(r"(?i)\bvorm\b\.?"), "am"),
    (re.compile(r"(?i)\bnachm\b\.?"), "pm"),
    (re.compile(r"(?:GMT|UTC)(?=[+-])"), ""),  # dateutil would reverse the sign.
    (re.compile(r"(?<=\d) ?h ?(?=\d\d)"), ":"),
    (re.compile(r"[^\x00-\x7f]"), lambda found: simplified(found[0])),
]
_DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)\2(?:\d{4}|\d\d)(?!\d)")
_DATE = re.compile(rf"{_DAY_AND_MONTH.pattern}|\d{{4}}[/.-]\d\d?[/.-]\d|[^\W\d]{{3}}.*\b\d{{4}}\b")
_MONTH = f"(?:{'|'.join(' '.join(_MONTHS).split())}|févr|août|déc|mär)\\.?"
_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
_REWRITTEN = re.compile(
    rf"(?:{_DAY}([/.-]){_DAY}\1(?:19|20)\d\d|{_DAY}([/.]){_DAY}\2\d\d|(?:19|20)\d\d([/-])[01]\d\3[0-3]\d"
    rf"|\d\d?[ .-]+{_MONTH}(?:[ -]\d+)?|{_MONTH}[ -]\d+)(?:[ T]\d+:\d\d.*)?",
    re.IGNORECASE,
)


@cache
def _parser() -> Any:
    from dateutil.parser import parser, parserinfo

    months, fillers = [tuple(x.split()) for x in _MONTHS], [*parserinfo.JUMP, *_FILLERS.split()]
    words = {"MONTHS": months, "JUMP": fillers, "AMPM": [("am",), ("pm",)]}
    return parser(type("Words", (parserinfo,), words)())


def is_date(cell: str) -> bool:
    """Say whether an answer is written as a spreadsheet rewrites 3/4 or 1-2."""
    return len(cell) > 4 and _REWRITTEN.fullmatch(cell) is not None


def is_stamp(cell: str) -> bool:
    return len(cell) < 80 and bool(re.search(r"\d:\d\d", cell) and _DATE.search(cell))


def possible_orders(stamps: Sequence[str]) -> list[bool]:
    """Say whether the day comes first. Both answers are given unless the column settles it."""
    dates = [found for stamp in stamps if (found := _DAY_AND_MONTH.search(stamp[:80]))]
    day_first = any(int(date[1]) > 12 or date[2] == "." for date in dates)
    month_first = any(int(date[3]) > 12 for date in dates)
    return [day_first] if not dates or day_first != month_first else [False, True]


def read_times(stamps: Sequence[str], day_first: bool) -> list[str]:
    """Give each in ISO 8601, with the offset of any zone, or "" for what is no date."""
    moments = (_moment(stamp, day_first) for stamp in stamps)
    return [each.isoformat(timespec="seconds") if each else "" for each in moments]


def in_order(times: Sequence[str]) -> list[int]:
    """Give their positions, earliest first. Zones are allowed for only if every time has one."""
    moments = [*map(datetime.fromisoformat, times)]
    if not all(each.tzinfo for each in moments):
        moments = [each.replace(tzinfo=None) for each in moments]
    return sorted(range(len(moments)), key=moments.__getitem__)


def shown_time(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M %Z}".strip()


def _moment(stamp: str, day_first: bool) -> datetime | None:
    if re.fullmatch(r"[3-6]\d{4}(?:[.,]\d+)?", stamp):  # A spreadsheet's count of days.
        seconds = round(float(stamp.replace(",", ".")) * 86400)
        return datetime(1899, 12, 30) + timedelta(seconds=seconds)
    if re.fullmatch(r"[12]\d{9}(?:\d{3})?", stamp):  # Unix time.
        return datetime(1970, 1, 1) + timedelta(seconds=int(stamp[:10]))
    if len(stamp) > 80 or not _DATE.search(stamp) or not re.search(r"\d\D+\d", stamp):
        return None
    for pattern, spelling in _RESPELLINGS:
        stamp = pattern.sub(spelling, stamp)
    day_first = day_first and _DAY_AND_MONTH.search(stamp) is not None
    try:
        moment: datetime = _parser().parse(
            stamp, default=datetime(1, 1, 1), dayfirst=day_first, tzinfos=_offset
        )
        moment.utcoffset()
    except (ValueError, OverflowError):
        return None
    return moment if 1900 < moment.year < 3000 else None


def _offset(zone: str | None, seconds: int | None) -> int | None:
    return ZONES[zone] * 3600 if seconds is None and zone in ZONES else seconds
