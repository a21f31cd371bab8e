import csv
from pathlib import Path

import openpyxl
import pytest

from pipeline.errors import InputError
from pipeline.evaluation.outside import read_reply_lines
from pipeline.records import Dialogue, Profile, Turn

REPLIES = ['well, she said "no"', "", "NA", "你好; 再见", "42"]
EXCHANGES = Dialogue("a", (Profile(), Profile()), (Turn(0, "hi"),) * 6).exchanges()


def read(path, rows, delimiter=","):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
        book.save(path)
    else:
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)
    return [reply.text for reply in read_reply_lines(path, EXCHANGES, Path("corpus"))]


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.CSV", ";"), ("a.xlsx", ",")])
def test_one_column_reads_as_its_replies_and_two_are_refused(name, delimiter, tmp_path):
    for header in ([], ["Reply "]):
        assert read(tmp_path / name, [[text] for text in header + REPLIES], delimiter) == REPLIES
    with pytest.raises(InputError, match="several columns"):
        read(tmp_path / name, [[str(n), text] for n, text in enumerate(REPLIES)], delimiter)
