"""How the ids of a sweep and of its parts end."""

import re

WHOLE = "sweep"
"""The last piece of a sweep's id."""
PART = re.compile(rf"(?P<whole>.*/{WHOLE})-[0-9]+of(?P<count>[0-9]+)")


def part_name(place: int, count: int) -> str:
    return f"{WHOLE}-{place + 1:0{len(str(count))}}of{count}"
