"""Follows a page of the manual in the current folder, and fails if it prints something else.

A code block that opens with ```LANGUAGE NAME is saved as the file NAME. One whose first line starts
with `$ ` holds commands, each followed by what it prints; `...` there stands for any text.
"""

import doctest
import re
import subprocess
import sys
from pathlib import Path


def run_commands(block):
    count = 0
    for command, expected in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block):
        done = subprocess.run(["bash", "-c", command], text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT)
        printed = re.sub(r"(?m) +$", "", done.stdout)
        if not doctest.OutputChecker().check_output(
                expected, printed, doctest.ELLIPSIS | doctest.DONT_ACCEPT_BLANKLINE):
            sys.exit(f"$ {command}\n--- the page says\n{expected}--- but it printed\n{printed}")
        count += 1
    return count


def main():
    commands = 0
    page = Path(sys.argv[1]).read_text()
    for name, block in re.findall(r"(?ms)^```\w* ?(\S*)\n(.*?)^```$", page):
        if name:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(block)
        elif block.startswith("$ "):
            commands += run_commands(block)
    if not commands:
        sys.exit("the page has no commands")


main()
