"""The tutorial's code runs, and prints what the page says."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "design" / "tutorial.md").read_text(encoding="utf-8")


def test_it_prints_what_the_page_says(capsys):
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), {"__name__": __name__})
    assert capsys.readouterr().out == re.search(r"```text\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_files_that_it_names_exist():
    paths = re.findall(r"`((?:domain|adapters|projections)/[\w/.]*)`", PAGE)
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []
