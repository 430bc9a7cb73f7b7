"""The tutorial's code blocks, run in order as a reader would."""

import re
import shlex
from pathlib import Path

import pandas as pd

from omicdag.cli.main import run

TUTORIAL = Path(__file__).parent.parent / "docs" / "tutorial.md"


def test_the_tutorial_runs_and_shows_what_it_says(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in re.findall(r"```(\w+)\n(.*?)```", TUTORIAL.read_text("utf-8"), re.S):
        if language == "python":
            exec(code, names)
        else:
            for program, *arguments in map(shlex.split, code.splitlines()):
                assert (program, run(arguments)) == ("omicdag", 0)

    printed = capsys.readouterr().out
    assert re.search(r"X20166\w+ ->? X20166\w+ is an edge", printed)
    assert "replicate in 66 samples" in printed
    assert "from er alone" in printed
    assert pd.read_csv("replication.tsv", sep="\t")["replicates"].sum() >= 5
    assert names["best"] in names["replication"].prediction.features
    assert len(pd.read_csv("risks.tsv", sep="\t")) == 66
    assert Path("best.pdf").read_bytes().startswith(b"%PDF")
