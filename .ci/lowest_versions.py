"""Print each requirement of the base install and of the given extras at its lowest version."""

import re
import sys
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
extras = (project["optional-dependencies"][name] for name in sys.argv[1:])
for requirements in (project["dependencies"], *extras):
    for requirement in requirements:
        print(re.sub(r">=([^,]+).*", r"==\1", requirement))
