import pytest

from pipeline.corpus.readers import open_corpus
from pipeline.corpus.screening import profile_of


@pytest.fixture
def read(tmp_path):
    """The records of a file with this content, or of this path."""

    def read(content, name="corpus", columns=None, **options):
        path = content
        if isinstance(content, str | bytes):
            path = tmp_path / name
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [
            {
                "line": line,
                "id": id_,
                "profiles": list(map(profile_of, entry.speakers())),
                "turns": list(entry.clean_turns()),
            }
            for line, (id_, entry) in open_corpus(path, columns or {}, **options).records()
        ]

    return read
