"""A question of the interview: what makes an answer right, and how each system's was read."""

from collections.abc import Sequence
from typing import Any

from ..records import Dialogue
from .choices import Choice
from .files import RunFiles


def explain_question(
    dialogue: Dialogue, set_name: str, choices: Sequence[Choice], files: RunFiles
) -> dict[str, Any]:
    from ..interview.questions import Interview  # only now, for pandas's second
    from ..interview.scorer import Scorer

    interview, exchange = Interview.read(files.sets / f"{set_name}.json"), dialogue.exchanges()[-1]
    key, scorer = interview.keys[exchange.id], Scorer(interview)
    return {
        **{"ask": key.ask, "depth": key.depth, "slot": key.own.slot},
        **{"robot": key.own.text, "user": key.users.text, "profile_of": key.source or None},
        "answers": [
            {"system": choice.system, "generator": choice.generator, "reply": reply}
            | scorer.judge(exchange, reply)._asdict()
            for choice in choices
            for reply in [choice.candidates[0]["text"]]
        ],
    }
