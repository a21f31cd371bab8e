import math
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest

from pipeline.project.params import read_yaml
from pipeline.reporting.charts import Chart, Line
from pipeline.reporting.dag import draw_dag


@pytest.mark.parametrize("values", [[0.0], [0.3, 0.3], [1.0, math.nan, math.inf], [math.nan]])
def test_any_curve_is_drawn_with_one_legend_entry_for_its_seeds(values):
    chart = Chart("", "step", "loss", [Line("<dev>", list(enumerate(values)))] * 2)
    texts = [part.text for part in ElementTree.fromstring(chart.svg()).findall(".//{*}text")]
    assert [text for text in texts if text in ("step", "loss", "<dev>")] == [
        "step",
        "loss",
        "<dev>",
    ]


def test_edges_follow_folders_and_leave_out_what_is_implied():
    stages = {
        "last": {"deps": ["data/models", "data/raw/a.txt"]},
        "first": {"outs": ["data/raw", {"plan.yaml": {}}]},
        "train": {"deps": ["data/raw/a.txt"], "plots": [{"data/models/${key}": {}}]},
        "aside": {"deps": ["data/raw2"], "params": [{"plan.yaml": ["a"]}]},
    }
    assert set(draw_dag(stages).paths) == {
        ("first", "train"),
        ("train", "last"),
        ("first", "aside"),
    }


def test_the_projects_stages_flow_downwards_and_never_overlap():
    stages = read_yaml(Path(__file__).parents[2] / "dvc.yaml")["stages"]
    dag = draw_dag(stages)
    assert all(draw_dag(stages) == dag for _ in range(5))
    boxes = {box.name: box for box in dag.boxes}
    assert set(boxes) == set(stages)
    assert all(boxes[parent].y < boxes[child].y for parent, child in dag.paths)
    for a, b in combinations(dag.boxes, 2):
        assert a.y != b.y or abs(a.x - b.x) > (a.width + b.width) / 2
