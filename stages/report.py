"""Write the report from the metrics."""

from pipeline.figures import read_figures
from pipeline.project.stage import Stage
from pipeline.reporting.markdown import render


def run(stage: Stage) -> None:
    summary, details = (read_figures(stage.input(f"{n}.json")) for n in ("summary", "details"))
    text = render(stage.setting("preset", str), summary, details)
    stage.output("report.md").write_text(text, "utf-8", newline="\n")
    stage.output("report.html").write_text(text, "utf-8")
