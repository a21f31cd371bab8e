"""The loss curve of every trained model."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from ..blocks import Charts, Paragraph, Section, Table, number, number_columns, text_columns
from ..charts import Chart, Line
from ..run import FinishedRun


def training(run: FinishedRun) -> Section:
    charts, rows = [], []
    for model, by_seed in run.curves.items():
        train, dev = ([_line(curve, split) for curve in by_seed] for split in ("train", "dev"))
        if not train[0].points:  # it is not trained
            continue
        charts.append(Chart(model, "step", "loss", train + dev))
        steps, last = map(fmean, zip(*(line.points[-1] for line in train), strict=True))
        lowest = fmean(min(loss for _, loss in line.points) for line in dev)
        rows.append([model, number(steps, ",.0f"), number(last), number(lowest)])
    text = (
        "Each seed has its own line, and a model keeps the weights of its lowest dev loss. Systems "
        "train for different things, so heights need not compare across charts. A system that "
        "reuses another's model has no curve of its own."
    )
    columns = [*text_columns("model"), *number_columns("steps", "last on train", "lowest on dev")]
    table = Table("Loss, as the mean over seeds", columns, rows, is_folded=True)
    return Section("Loss curves", [Paragraph(text), Charts(charts), table])


def _line(curve: Sequence[Mapping[str, str]], split: str) -> Line:
    return Line(split, [(float(r["step"]), float(r["loss"])) for r in curve if r["split"] == split])
