import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from doomclock.adapters.contracts.files import generated
from doomclock.adapters.contracts.json_schema import FILES

ROOT = Path(__file__).parents[2]


def load(name):
    return json.loads((ROOT / "schemas" / name).read_text("utf-8"))


def test_the_generated_files_are_not_stale():
    stale = [path.name for path, text in generated(ROOT).items() if path.read_text("utf-8") != text]
    assert stale == [], "run scripts/generate"


@pytest.mark.slow
def test_the_json_schemas_and_the_openapi_document_are_valid():
    for name in FILES:
        Draft202012Validator.check_schema(load(name))
    validate(openapi := load("openapi.json"))
    assert all(
        operation["summary"]
        for item in openapi["paths"].values()
        for key, operation in item.items()
        if key != "parameters"
    )


def test_every_reference_in_the_asyncapi_document_leads_somewhere():
    document = load("asyncapi.json")
    references = set(re.findall(r'"\$ref": "([^"]+)"', json.dumps(document)))
    assert references - {f"./{name}" for name in FILES} == {f"#/channels/{name}" for name in document["channels"]}


def test_every_link_in_the_manual_leads_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!https?:)([^)]+)", page.read_text("utf-8"))]
    assert links
    assert [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
    return anchor in (re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)


def test_the_architecture_quotes_the_real_code():
    page = (ROOT / "docs" / "design" / "architecture.md").read_text("utf-8")
    quotations = re.findall(r"<!-- from (\S+) -->\n```python\n(.*?)```", page, re.DOTALL)
    assert len(quotations) == page.count("```python") > 0
    for path, quoted in quotations:
        source = " ".join((ROOT / path).read_text("utf-8").split())
        assert [part for part in quoted.split("...\n") if " ".join(part.split()) not in source] == []
