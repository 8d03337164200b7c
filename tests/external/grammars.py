"""llguidance compiles every schema in a directory, with no warnings."""

import sys
from pathlib import Path

from llguidance import LLMatcher

files, expected = sorted(Path(sys.argv[1]).glob("*.json")), int(sys.argv[2])


def complaints(schema):
    grammar = LLMatcher.grammar_from_json_schema(schema)
    return LLMatcher.validate_grammar_with_warnings(grammar)[1]


if not complaints('{"type":"array","uniqueItems":true}'):
    sys.exit("llguidance took a schema that it should refuse")

compiled = 0
for file in files:
    if found := complaints(file.read_text(encoding="utf-8")):
        print(f"{file.name}: {found}")
    else:
        compiled += 1

print(f"llguidance compiled {compiled} of {len(files)} schemas; expected {expected}")
sys.exit(0 if compiled == len(files) == expected else 1)
