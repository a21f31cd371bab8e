"""Which edits change the hash of a stage's code."""

from pathlib import Path

import pytest

from pipeline.project.fingerprint import code_fingerprint

FILES = {
    "stages/a.py": "from pipeline.words import greet\ndef run():\n    from pipeline import late\n",
    "pipeline/__init__.py": "",
    "pipeline/late.py": "LIMIT = 1\n",
    "pipeline/unused.py": "LIMIT = 1\n",
    "pipeline/words/__init__.py": "from .text import greet\n",
    "pipeline/words/list.yaml": "words: [hi]\n",
    "pipeline/words/text.py": (
        "from typing import TYPE_CHECKING\n"
        "if TYPE_CHECKING:\n"
        "    from .. import unused\n"
        "HERE = __file__\n"
        "def greet(name, *, width=0, **more):\n"
        '    """Say hello."""\n'
        "    return {None: f'{name!r:>{width}} 你好', **more}, lambda: (u'a', b'b', 1.5, ...)\n"
    ),
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")


@pytest.mark.parametrize(
    ("file", "old", "new", "matters"),
    [
        ("pipeline/words/text.py", "Say hello.", "Wave.", False),
        ("pipeline/words/text.py", '    """Say hello."""', "    # Wave.", False),
        ("pipeline/words/text.py", "(name, *,", "(\n  name,\n  *,", False),
        ("pipeline/words/text.py", "u'a'", '"a"', False),
        ("pipeline/words/text.py", "\n", "\r\n", False),
        ("pipeline/words/list.yaml", "[hi]", "\n  - hi  # a greeting", False),
        ("pipeline/unused.py", "1", "2", False),
        ("pipeline/words/text.py", "width=0", "width=None", True),
        ("pipeline/words/text.py", "width=0", "width=False", True),
        ("pipeline/words/text.py", "你好", "再见", True),
        ("pipeline/words/text.py", "!r", "!s", True),
        ("pipeline/words/list.yaml", "hi", "ho", True),
        ("pipeline/late.py", "1", "1.0", True),
        ("pipeline/__init__.py", "", "import os", True),
    ],
)
def test_only_meaning_counts(file, old, new, matters):
    before = code_fingerprint("a")
    assert old in FILES[file]
    Path(file).write_bytes(FILES[file].replace(old, new).encode())
    assert (code_fingerprint("a") != before) == matters


def test_the_hash_is_the_same_on_every_python():
    assert code_fingerprint("a") == "4b212163ee906c11"
