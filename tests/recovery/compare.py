"""Counts the calls of calls.jsonl that we and json_repair get right, refuse and get wrong."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import json_repair

COMMAND = sys.argv[1]


def run(*arguments: str, text: str = "") -> object:
    done = subprocess.run([COMMAND, *arguments], input=text, capture_output=True, text=True)
    return json.loads(done.stdout or "true") if done.returncode == 0 else None


def ours(tool: str, text: str) -> object:
    envelope = run("read", tool, "-", text=text)
    return envelope["data"] if isinstance(envelope, dict) else None


def theirs(tool: str, text: str, strict: bool = False, guided: bool = False) -> object:
    """What it gives counts only if the card's schema takes it, as in an app."""
    card = tool.removeprefix("kai_")
    try:
        data = json_repair.loads(text, strict=strict, schema=run("schema", card) if guided else None)
    except ValueError:
        return None
    is_valid = run("--json", "validate", "--card", card, "-", text=json.dumps(data)) is not None
    return data if is_valid else None


def verdict(tool: str, got: object, expected: object) -> str:
    if got is None:
        return "refused"
    # An envelope leaves out a field that is at its default.
    is_same = expected is not None and ours(tool, json.dumps(got)) == expected
    return "right" if is_same else "wrong"


def main() -> None:
    lines = Path(__file__).with_name("calls.jsonl").read_text(encoding="utf-8").splitlines()
    calls = [json.loads(line) for line in lines]
    readers = {
        "kitn-cards": ours,
        "json_repair": theirs,
        "json_repair, `strict`": lambda *call: theirs(*call, strict=True),
        "json_repair, with the schema": lambda *call: theirs(*call, guided=True),
    }
    print(f"{sum(call['data'] is not None for call in calls)} of {len(calls)} calls have one meaning")
    print("| Reader | Right | Refused | Wrong |\n|---|--:|--:|--:|")
    for name, read in readers.items():
        counts = Counter(
            verdict(call["tool"], read(call["tool"], call["arguments"]), call["data"])
            for call in calls
        )
        print(f"| {name} | {counts['right']} | {counts['refused']} | {counts['wrong']} |")
        assert read is not ours or counts["wrong"] == 0


main()
