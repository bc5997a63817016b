"""Takes a schema and JSON files, and prints a line for each file: its worst fault, or nothing."""

import json
import sys
from pathlib import Path

import jsonschema


def main(schema_path: str, *paths: str) -> None:
    schema = json.loads(Path(schema_path).read_bytes())
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    for path in paths:
        fault = jsonschema.exceptions.best_match(validator.iter_errors(json.loads(Path(path).read_bytes())))
        print(f"{path}: {list(fault.absolute_path)} {fault.message[:200]!a}" if fault else "")


main(*sys.argv[1:])
