"""Write the data card."""

from pipeline.figures import read_figures, write_figures
from pipeline.project.stage import Stage


def run(stage: Stage) -> None:
    write_figures(stage.output("card.json"), read_figures(stage.input("filtered") / "funnel.json"))
