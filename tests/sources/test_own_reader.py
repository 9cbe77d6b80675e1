"""The example in docs/readers.md, installed as its reader would install it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from support import write

PAGE = (Path(__file__).parents[2] / "docs/readers.md").read_text("utf-8")


def test_the_example_is_installed_found_and_run(tmp_path):
    project, site, agent = tmp_path / "project", tmp_path / "site", tmp_path / "agent"
    for name, content in re.findall(r"^`([\w.]+)`:\n\n```\w*\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL):
        write((agent if name.endswith(".log") else project) / name, content)
    install = ["install", "--no-index", "--no-deps", "--no-build-isolation", "--target", site, project]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, [str(site), os.getenv("PYTHONPATH")]))}

    def sql(query):
        program = "import sys; from memaudit.tui.cli import main; sys.exit(main(sys.argv[1:]))"
        command = [sys.executable, "-c", program, "sql", query, "-w", agent, "--format", "json"]
        done = subprocess.run(command, env=environment, check=True, capture_output=True)
        return [tuple(row.values()) for row in json.loads(done.stdout)]

    assert sql("SELECT format, records, problem FROM sources") == [("logbook", 3, "line 5: expected four fields")]
    traced = "SELECT m.text, q.text AS quote, method FROM memories m, traces, quotes q"
    assert sql(f"{traced} WHERE memory_id = m.id AND quote_id = q.id") == [
        ("Ines takes the early ferry.", "I always take the early ferry.", "declared")
    ]
