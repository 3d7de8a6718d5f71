"""Parses standard input as strict UTF-8 JSON, and prints each leaf as `path = value`."""

import json
import sys


def show(path, value):
    if isinstance(value, dict) and value:
        for key, member in value.items():
            show(f"{path}.{key}", member)
    elif isinstance(value, list) and value:
        for index, element in enumerate(value):
            show(f"{path}.{index}", element)
    else:
        print(f"{path} = {json.dumps(value)}")


show("", json.loads(sys.stdin.buffer.read().decode("utf-8")))
