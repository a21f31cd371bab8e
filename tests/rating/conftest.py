import json
from pathlib import Path

import openpyxl
import pytest
from typer.testing import CliRunner

from pipeline.cli.rating import app
from pipeline.records import Dialogue, Profile, Reply, Turn
from pipeline.sets import write_sets
from pipeline.tables import REPLIES, write_records

PROFILES = (Profile("female", "Peru, Lima", ("chess",)), Profile(sentences=("I keep bees.",)))
PARAMS = """
preset: toy
language: {language}
sources: {{origin: local, files: {{}}}}
run: {{systems: [mle, bpdg], variants: [bpdg_alpha], seeds: [4, 7]}}
systems:
  mle: {{model: {{}}, negatives: none, ranker: likelihood}}
  bpdg: {{model: {{}}, negatives: none, ranker: cmim}}
  bpdg_alpha: {{generator: bpdg, ranker: cmim, force: user}}
  bpdg_beta: {{generator: bpdg, ranker: cmim, force: robot}}
"""


class Project:
    """A finished run of twelve contexts, and the commands as a user types them."""

    folder = Path("ratings/toy")

    def __init__(self):
        self.make()

    def make(self, language="en", profiles=PROFILES, says=lambda n: f"gold {n}"):
        Path("params.yaml").write_text(PARAMS.format(language=language))
        exchanges = []
        for n in range(12):
            turns = (Turn(1, says(n)), Turn(0, f"question {n}"), Turn(1, says(n), is_gold=True))
            exchanges.append(Dialogue(f"d{n}", profiles, turns).exchanges()[-1])
        Path("data/toy/sets").mkdir(parents=True, exist_ok=True)
        write_sets(Path("data/toy/sets"), {"random": exchanges[:8], "biased": exchanges[6:]})
        for row, word in {"mle": "tea", "bpdg": "jam", "bpdg_alpha": "pie"}.items():
            for seed in (4, 7):
                path = Path(f"data/toy/replies/{row.partition('_')[0]}-{seed}/{row}.parquet")
                path.parent.mkdir(parents=True, exist_ok=True)
                replies = [
                    Reply(e.id, f"{word if n else 'the same'} {n} of {seed}")
                    for n, e in enumerate(exchanges)
                ]
                write_records(path, REPLIES, replies)

    def rate(self, *arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    def sheet(self, rater=1, folder=folder):
        return Path(folder, f"sheets/rater-{rater}.xlsx")

    def rows(self, rater=1, folder=folder):
        tab = openpyxl.load_workbook(self.sheet(rater, folder))["ratings"]
        header, *rows = tab.iter_rows(values_only=True)
        return [dict(zip(header, row, strict=True)) for row in rows]

    def fill(self, rater, answer):
        """`answer` gives a cell's value from the reply and the header."""
        book = openpyxl.load_workbook(self.sheet(rater))
        header, *rows = book["ratings"].iter_rows()
        reply = [cell.value for cell in header].index("reply")
        for row in rows:
            for name, cell in zip(header[reply + 1 :], row[reply + 1 :], strict=True):
                cell.value = answer(row[reply].value.removeprefix("Robot: "), name.value)
        book.save(self.sheet(rater))

    def results(self, *options):
        self.output = self.rate("import", *options)
        return json.loads((self.folder / "results.json").read_bytes())


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project()
