"""Draw the replies that every system is tuned and tested on, and the interview's questions."""

from dataclasses import asdict

from pipeline.evaluation.drawing import describe_sets, draw_sets
from pipeline.evaluation.settings import InterviewSettings, SetSettings
from pipeline.interview.bank import Part
from pipeline.interview.cases import describe_coverage, draw_interview
from pipeline.project.stage import Stage
from pipeline.records import Dialogues, Language
from pipeline.sets import DEV_INTERVIEW, INTERVIEW, in_order, write_sets
from pipeline.tables import dialogues_in


def run(stage: Stage) -> None:
    dev, test, biased = (
        dialogues_in(stage.inputs.labelled(name)) for name in ("dev", "test", "test_biased")
    )
    sizes, seed = asdict(stage.setting("sets", SetSettings)), stage.setting("seed", int)
    sets = draw_sets(dev, test, biased, sizes, seed)
    print(*describe_sets(sets, {"dev": dev, "test": test, "test_biased": biased}), sep="\n")

    settings = stage.setting("interview", InterviewSettings)
    parts: dict[str, tuple[Part, int, Dialogues]] = {
        INTERVIEW: ("test", settings.cases, test),
        DEV_INTERVIEW: ("dev", settings.dev_cases, dev),
    }
    for name, (part, cases, dialogues) in parts.items():
        if cases:
            language = stage.setting("language", Language)
            questions, interview = draw_interview(cases, language, part, seed, dialogues())
            sets[name] = in_order(questions)
            interview.write(stage.outputs.sets(f"{name}.json"))
            print(f"{name}: {describe_coverage(interview.coverage)}")
    write_sets(stage.outputs.sets(), sets)
