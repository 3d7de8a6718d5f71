"""usage: database.py 'CC FLAGS' FILE...

Writes build/compile_commands.json, with paths relative to build/ as Meson writes them."""

import json
import shlex
import sys
from pathlib import Path

build = Path("build").resolve()
build.mkdir(exist_ok=True)
entries = [{"directory": str(build), "file": f"../{name}",
            "command": f"{sys.argv[1]} -MD -o {index}.o -c {shlex.quote('../' + name)}"}
           for index, name in enumerate(sys.argv[2:])]
(build / "compile_commands.json").write_text(json.dumps(entries, indent=1))
