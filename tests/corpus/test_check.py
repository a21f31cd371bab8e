import gzip
import json
import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

from pipeline.cli.checking import check
from pipeline.corpus.settings import FilterSettings
from pipeline.corpus.survey import survey
from pipeline.errors import InputError

app = typer.Typer()
app.command()(check)

TALK = '{"turns": [{"speaker": 0, "text": "你好"}, {"speaker": 1, "text": "早"}]}\n'


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def counts(*arguments):
    found = json.loads(run(*arguments, "--json"))
    return tuple(found[key] for key in ("format", "dialogues", "utterances", "dyadic", "complete"))


def test_check_shows_the_first_dialogue_and_the_drops(tmp_path):
    path = tmp_path / "我的 talk.csv"
    path.write_text("Chat,speaker,text,gender\n1,a,\x1b[2J[b]hi,M\n1,b,ho,\n2,a,alone,\n")
    shown = run(path, "--column", "dialogue=chat")
    for part in ("table", "gender: male", r"0> \x1b[2J[b]hi", "* 1> ho", "keep 1", "1 not_dyadic"):
        assert part in shown
    assert "1 no_area" in run(path, "--column", "dialogue=chat", "--required", "gender,area")
    assert counts(path, "--column", "dialogue=chat") == ("table", 2, 3, 1, 0)
    with pytest.raises(InputError, match="'age' is not one of"):
        run(path, "--required", "age")


def test_check_counts_replies_and_what_is_ignored(tmp_path):
    record = {"prompt": "which glue?", "chosen": "wheat paste.", "rejected": "any."}
    (tmp_path / "talk").write_text(json.dumps({"train": [record] * 2, "test": [record]}))
    found = json.loads(run(tmp_path / "talk", "--json"))
    assert (found["replies"], found["ignored"]) == (3, {"key rejected": 3})
    for part in ("3 gold replies", "3 key rejected", "Sections: train, test"):
        assert part in run(tmp_path / "talk")


def test_a_survey_stops_at_its_limit(tmp_path):
    (tmp_path / "talk").write_bytes((TALK * 3 + "{oops\n").encode())
    found = survey(tmp_path / "talk", FilterSettings(max_train_dialogues=3))
    assert (found.dialogues, found.is_partial) == (3, True)
    assert (found.sides, found.is_chinese) == ("none", True)
    assert "line 4: not one whole JSON" in run(tmp_path / "talk", "--skip-broken")


def test_skipping_spoils_a_whole_dialogue_and_never_hides_an_encoding(tmp_path):
    path = tmp_path / "talk"
    path.write_text("1 hi\tho\n1 hi\tho\nstray\n2 so\tlong\n1 hey\tyou\n")
    assert counts(path, "--skip-broken") == ("parlai", 3, 4, 2, 0)
    path.write_bytes(TALK.encode() + TALK.encode("gbk"))
    with pytest.raises(InputError, match=r"line 2: .*GBK"):
        run(path, "--skip-broken")


@pytest.mark.parametrize(("levels", "is_read"), [(499, True), (500, False), (10**6, False)])
def test_the_limit_on_nesting_is_exact(tmp_path, levels, is_read):
    deep = '{"text": "' + "[" * 999 + '", "extra": ' + "[" * levels + "]" * levels + ", " + TALK[1:]
    (tmp_path / "talk").write_bytes((TALK + deep).encode())
    if is_read:
        assert counts(tmp_path / "talk")[1] == 2
    else:
        with pytest.raises(InputError, match=r"line 2: .*500 levels"):
            run(tmp_path / "talk")


CAPPED = """
import resource, sys
from pathlib import Path
from pipeline.corpus.survey import FilterSettings, survey
from pipeline.errors import InputError
used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (300 << 20),) * 2)
for path in sys.argv[1:]:
    try:
        survey(Path(path), FilterSettings(skip_broken=True))
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_huge_record_is_refused_under_a_memory_cap(tmp_path, pytestconfig):
    starts_and_fillings = [
        (TALK + '{"turns": "', "a"),
        ("1 hi\tho\n", "2 hi\tho\n"),
        ('dialogue_id,speaker,text\n1,a,"', "open quote\n"),
        ('[{"turns": "', "a"),
    ]
    paths = [tmp_path / f"{n}.gz" for n in range(4)]
    for path, (start, filling) in zip(paths, starts_and_fillings, strict=True):
        mebibyte = gzip.compress(filling.encode() * ((1 << 20) // len(filling)))
        path.write_bytes(gzip.compress(start.encode()) + mebibyte * 2048)
    command = [sys.executable, "-c", CAPPED, *paths]
    shown = subprocess.check_output(command, cwd=pytestconfig.rootpath, text=True).splitlines()
    causes = ["line 2: a record is over", "line 1: a record is over", "line 2: a record", "512 MiB"]
    assert [cause in line for cause, line in zip(causes, shown, strict=True)] == [True] * 4


REAL = {
    "personachat/train_both_original_no_cands.txt": ("parlai", 1355, 2 * 9999, 1355, 1355),
    "personachat/valid_both_original_no_cands.txt": ("parlai", 1000, 2 * 7801, 1000, 1000),
    "personachat/valid_self_original.txt.gz": ("parlai", 1000, 2 * 7801, 1000, 0),
    "personaldialog/ecdt/test_data_biased.json": ("personal_dialog", 521, 2872, 509, 217),
    "personaldialog/ecdt/dialogues_train.json": ("personal_dialog", 100),
    "personaldialog/ecdt/test_data_random.json": ("personal_dialog", 10),
    **{
        f"personaldialog/hub/{name}.jsonl.gz": ("personal_dialog", 5)
        for name in ("dialogues_train", "dev_biased", "dev_random", "test_biased", "test_random")
    },
    "msc/logs.jsonl.gz": ("messages", 2004, 23448, 2004, 2003),  # one system message is empty
    "kvpi/KvPI_valid.txt": ("kvpi", 11000, 22000, 11000, 0),
    "lccc/toy_data.json": ("utterance_list", 1400),
    "formats/synthetic_persona_chat_sample.csv": ("synthetic_persona_chat", 200),
    "formats/transfertransfo_sample.json": ("transfertransfo", 16),
    "formats/dulemon_samples.jsonl": ("dulemon", 20),
}


@pytest.mark.parametrize("name", REAL)
def test_real_files_have_their_counts(real_data, name):
    assert counts(real_data / name)[: len(REAL[name])] == REAL[name]


def test_a_folder_is_refused_with_advice(tmp_path):
    with pytest.raises(InputError, match="is a folder; name one file of it"):
        check(tmp_path)
