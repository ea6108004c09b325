"""Reads `--chances`: fractions, percentages or weights, by name or in order."""

import re

from doomclock.adapters.inbound.language.slots import brief
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import listed
from doomclock.projections.presentation.chance import Chances, Results

_LEAST = 1e-6
_PART = re.compile(
    r"""[\s,;]* (?: (?P<name> [a-z][a-z_\s-]*? ) \s*[=:\s]\s* )?
    (?P<number> (?: \d+\.?\d* | \.\d+ ) (?: e-?\d+ )? ) (?: /(?P<of> [1-9]\d* ) | \s*(?P<percent>%) )?
    (?: [\s,;]+ | $ )""",
    re.VERBOSE | re.ASCII,
)
_LONGEST = 300


def read_chances(typed: str, families: list[Results]) -> dict[str, Chances]:
    """The chances by unit, for each of the kinds of roll that they fit."""
    given, refusals = {}, []
    for results in families:
        try:
            given[results.unit] = _read(typed, results)
        except Refused as refusal:
            refusals.append(refusal)
    if not given:
        raise refusals[0] if refusals else Refused("bad_command", "These dice are known: leave out `--chances`.")
    return given


def _read(typed: str, results: Results) -> Chances:
    prior, parts = results.prior, _parts(typed, results)
    weights: dict[str, float] = {}
    if not any(name for name, _ in parts) and len(parts) == len(prior):
        parts = [(result, weight) for result, (_, weight) in zip(prior, parts, strict=True)]
    for name, weight in parts:
        meant = _meant(name, results)
        if twice := next((result for result in meant if result in weights), None):
            raise _refusal(f"gives {twice} twice", results)
        weights |= _shared(weight, meant, prior)
    others = [result for result in prior if result not in weights]
    left = 1 - sum(weights.values())
    weights |= _shared(left if left >= _LEAST else 0, others, prior)
    if not 0 < (whole := sum(weights.values())) < float("inf"):
        raise _refusal("must add up to a number above 0", results)
    if any(0 < weight / whole < _LEAST * 0.999 for weight in weights.values()):
        raise _refusal("has a chance below one in a million: make it 0", results)
    return {result: weights[result] / whole for result in prior}


def _parts(typed: str, results: Results) -> list[tuple[str | None, float]]:
    parts: list[tuple[str | None, float]] = []
    rest = typed.lower().strip()
    if len(rest) > _LONGEST:
        raise _refusal(f"is longer than {_LONGEST} characters", results)
    while rest or not parts:
        if not (part := _PART.match(rest)):
            raise _refusal(f"cannot be read from {brief(rest)}, where a number of 0 or more should be", results)
        parts.append((part["name"], float(part["number"]) / float(part["of"] or (100 if part["percent"] else 1))))
        rest = rest[part.end() :]
    return parts


def _meant(name: str | None, results: Results) -> list[str]:
    """A word may be cut short or spelt out, and `success` means both `success_hope` and `success_fear`."""
    if not name:
        raise _refusal(f"needs a name on every number, or else {len(results.prior)} plain numbers", results)
    words = [word for word in re.findall("[a-z]+", name) if word != "with"]
    meant = [
        result
        for result in results.prior
        if all(any(part[:4] == word[:4] for part in result.split("_")) for word in words)
    ]
    if not (words and meant):
        raise _refusal(f"names {brief(name)}, which is not a result", results)
    return meant


def _shared(weight: float, among: list[str], prior: Chances) -> dict[str, float]:
    return {result: weight * prior[result] / sum(prior[each] for each in among) for result in among}


def _refusal(problem: str, results: Results) -> Refused:
    example = ",".join(f"{result}={chance:.0%}" for result, chance in results.prior.items())
    return Refused(
        "bad_command", f"`--chances` {problem}. Each {results.unit} is {listed(results.prior, 'or')}, as in {example}"
    )
