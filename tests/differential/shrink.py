"""Makes a failing program smaller, for as long as it still fails in the same way.

It works on text with one statement to a line, and leaves it to the test to refuse nonsense.
"""

import re
from collections.abc import Callable, Iterator


def closing(items: list[str] | str, start: int, change: Callable[[str], int]) -> int:
    """The index of the item at which what `start` opens is closed again."""
    depth = 0
    for index in range(start, len(items)):
        depth += change(items[index])
        if depth <= 0:
            return index
    return len(items) - 1


def without_lines(text: str) -> Iterator[str]:
    """Drops a line or a whole block, or keeps only a block's contents."""
    lines = text.splitlines(keepends=True)
    for start in reversed(range(len(lines))):
        if lines[start].strip() == "}":
            continue
        end = closing(lines, start, lambda line: line.count("{") - line.count("}"))
        yield "".join(lines[:start] + lines[end + 1:])
        if end > start:
            yield "".join(lines[:start] + lines[start + 1: end] + lines[end + 1:])


def parts_of(inside: str) -> list[str]:
    """What stands between the outermost commas and spaces."""
    parts, depth = [""], 0
    for character in inside:
        depth += (character in "([") - (character in ")]")
        if depth == 0 and character in ", ":
            parts.append("")
        else:
            parts[-1] += character
    return [part for part in parts if re.search(r"\w", part)]


def with_simpler_expressions(text: str) -> Iterator[str]:
    """Replaces a call or a bracket with one of its parts."""
    opening = r"(?<![\w\])])(?<!if )(?<!for )(?<!while )(?<!function )\w*[(\[]"
    for match in re.finditer(opening, text):
        start = match.end() - 1
        end = closing(text, start, lambda character: (character in "([") - (character in ")]"))
        if not re.match(r"\s*table\d+ = $", text[text.rfind("\n", 0, start) + 1: start]):
            for part in parts_of(text[start + 1: end]):
                yield text[: match.start()] + part + text[end + 1:]


def shrink(text: str, fails: Callable[[str], bool]) -> str:
    refused: set[str] = set()
    size = None
    while size != len(text):
        size = len(text)
        for make_candidates in (without_lines, with_simpler_expressions):
            candidates, index = list(make_candidates(text)), 0
            while index < len(candidates):
                candidate = candidates[index]
                if candidate not in refused and fails(candidate):
                    text, candidates = candidate, list(make_candidates(candidate))
                else:
                    refused.add(candidate)
                    index += 1
    return text
