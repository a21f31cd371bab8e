import math
from itertools import combinations
from pathlib import Path

import pytest

from pipeline.project.params import read_yaml
from pipeline.reporting.charts import Line, line_chart
from pipeline.reporting.dag import draw_dag


def test_points_and_marks_fall_on_the_ticks_of_their_values():
    chart = line_chart("", ("x", "y"), [Line("a", [(0, 2.0), (100, 4.0)])], {40: "here"})
    x, y = ({label: at for at, label in ticks} for ticks in (chart.x_ticks, chart.y_ticks))
    assert chart.lines[0].points == [(x["0"], y["2"]), (x["100"], y["4"])]
    assert chart.marks == [(x["40"], "here")]
    assert y["4"] < y["2"]


@pytest.mark.parametrize(
    "values", [[0.0], [0.3, 0.3], [1.0, math.nan, math.inf], [math.nan], range(5000)]
)
def test_any_curve_stays_inside_the_frame(values):
    chart = line_chart("", ("x", "y"), [Line("a", list(enumerate(values)))], {})
    left, right, top, bottom = chart.frame
    assert all(left <= x <= right and top <= y <= bottom for x, y in chart.lines[0].points)
    assert len(chart.lines[0].points) <= 201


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
    boxes = {box.name: box for box in dag.boxes}
    assert set(boxes) == set(stages)
    assert all(boxes[parent].y < boxes[child].y for parent, child in dag.paths)
    for a, b in combinations(dag.boxes, 2):
        assert a.y != b.y or abs(a.x - b.x) > (a.width + b.width) / 2
