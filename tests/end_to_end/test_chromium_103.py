"""OBS 30 embeds Chromium 103, so the overlay and the shared files that it loads must use nothing newer."""

import re

import pytest

from doomclock.adapters.inbound.http.pages import STATIC

# Each feature: the files that could use it, how to find it, and a use that must be found.
TOO_NEW = {
    ":has()": ("css js", r":has\(", "li:has(b) {}"),
    "container queries": ("css js", r"@container|container-(type|name)|\dcq(w|h|i|b|min|max)\b", "a { width: 5cqw }"),
    "nesting": ("css", r"&|(^|[{}])\s*[^@{}\s][^{}]*\{[^{}]*\{", "a { color: red; b { color: blue } }"),
    "dynamic viewport units": ("css js", r"\d[dsl]v(h|w|min|max)\b", "a { height: 100dvh }"),
    "new colour functions": ("css js", r"\b(oklch|oklab|lch|lab|color-mix|light-dark)\(", "a { color: oklch(1 0 0) }"),
    "trigonometry": ("css", r"\b(a?sin|a?cos|a?tan|atan2)\(", "a { top: calc(sin(1deg) * 1px) }"),
    "standalone transforms": ("css", r"(?<![\w-])(scale|rotate|translate)\s*:", "a { rotate: 1deg }"),
    "standalone transforms in keyframes": ("js", r"\b(scale|rotate|translate): [\"`\[]", "play(a, { scale: [1, 2] })"),
    "unprefixed mask": ("css", r"(?<![\w-])mask(-[a-z]+)?\s*:", "a { mask-image: none }"),
    "range media queries": ("css", r"@media[^{]*[<>]", "@media (width > 5px) {}"),
    "copying array methods": ("js", r"\.(toSorted|toReversed|toSpliced|with)\(", "faces.toSorted()"),
    "groupBy": ("js", r"\b(Object|Map)\.groupBy\b", "Object.groupBy(a, b)"),
}


def sources(suffixes):
    paths = list((STATIC / "overlay").rglob("*.*"))
    for path in paths:  # The list grows as it is read, so imports are followed to the end.
        pattern = r'(?:from "\./|shared/)([\w-]+\.\w+)' if path.parent.name == "shared" else r"shared/([\w-]+\.\w+)"
        paths += {STATIC / "shared" / name for name in re.findall(pattern, path.read_text("utf-8"))} - set(paths)
    assert STATIC / "shared" / "live.js" in paths
    return [path for path in paths if path.suffix[1:] in suffixes.split()]


def code(path):
    return re.sub(r"(?s:/\*.*?\*/)|(?m:^\s*//.*)", "", path.read_text("utf-8"))


@pytest.mark.parametrize(("suffixes", "pattern", "example"), TOO_NEW.values(), ids=TOO_NEW)
def test_no_file_uses(suffixes, pattern, example):
    assert re.search(pattern, example)
    assert sources(suffixes)
    assert [str(path.relative_to(STATIC)) for path in sources(suffixes) if re.search(pattern, code(path))] == []
