"""A trace as plain text. Corpus text is quoted, so that no line of it passes for one of ours."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..corpus.drop_reasons import meaning
from ..errors import printable
from ..ranking.rule import Rule
from .choices import Choice
from .learners import Learner
from .lineage import Lineage
from .people import PersonLineage

if TYPE_CHECKING:  # it imports pandas, which a record's trace need not wait for
    from .words import NegativeSet, WordLineage

_USES = {
    "trained": "trained on it",
    "validated": "used it as dev data",
    "not_sampled": "did not draw it in its sample",
    "unused": "did not learn from it",
    "stale": "stale, so what it learnt from is unknown",
}
_PAIRS = {
    "neighbour": "a Word2Vec neighbour",
    "antonym": "an antonym",
    "form": "another form of the word",
    "numeral": "the same number",
    "synonym": "a synonym",
    "hypernym": "a wider term",
    "hyponym": "a narrower term",
}


def record_text(trace: Lineage) -> str:
    id_ = trace.dialogue if trace.turn is None else f"{trace.dialogue}:{trace.turn}"
    head = [
        *_origin(trace),
        *(f"In the {name} set: {_turns(turns)}" for name, turns in trace.sets.items()),
    ]
    if trace.turn is None and trace.sets:
        head.append(f"`bipersona trace {trace.dialogue}:TURN` shows a reply's candidates.")
    profiles = [
        f"speaker {speaker}: {', '.join(map(_quoted, profile.facts())) or 'none'}"
        for speaker, profile in enumerate(trace.profiles)
    ]
    sections = [
        (f"{'Dialogue' if trace.turn is None else 'Reply'} {id_}", head),
        ("Profiles", profiles),
        ("Turns", list(_turn_lines(trace))),
        ("Interview", list(_question(trace.question)) if trace.question else []),
        ("Models", list(map(_learner, trace.models))),
        *((f"System {c.system}, from {c.generator}", list(_choice(c))) for c in trace.choices),
    ]
    return _join(sections, trace.missing)


def _origin(trace: Lineage) -> Iterator[str]:
    if trace.split == "interview":
        source = trace.question and trace.question["profile_of"]
        yield "A question about " + (
            f"a profile of dialogue {source}" if source else "made-up profiles"
        )
    elif trace.split == "drills":
        yield f"A drill, made around dialogue {trace.source.partition(':')[2]}"
    else:
        yield f"Source: {trace.source}, line {trace.line}"
        yield f"SHA-256: {' or '.join(trace.sha256) or 'unknown'}"
        dropped = trace.dropped and f"Dropped: {trace.dropped} ({meaning(trace.dropped)})"
        yield dropped or f"Kept, in {trace.split}"


def _question(question: Mapping[str, Any]) -> Iterator[str]:
    yield "{ask}, {depth}, about the slot {slot}".format_map(question)
    yield f"The robot's fact: {_quoted(question['robot'])}"
    yield f"The user's fact: {_quoted(question['user'])}"
    for own in question["answers"]:
        yield "{system}, from {generator}: {verdict} ({reason}) ".format_map(own) + _quoted(
            own["reply"]
        )


def person_text(trace: PersonLineage) -> str:
    dialogues = [
        f"{own.id}{f' ({_quoted(own.own_id)})' * bool(own.own_id)}: {own.source}, line {own.line}, "
        + (f"dropped as {own.dropped}" if own.dropped else f"in {own.split}")
        for own in trace.dialogues
    ]
    sections = [
        (f"Dialogues of {_quoted(trace.person)}", dialogues),
        ("Models that learnt from them", trace.learnt or ["none"]),
        ("Stale models, which may have", trace.stale),
    ]
    return _join(sections, trace.missing)


def word_text(trace: "WordLineage") -> str:
    cause = "it is a function word" if trace.is_function_word else None
    sections = [
        (f"{_quoted(trace.word)} in the {own.source} table", list(_negative_lines(own, cause)))
        for own in trace.sets
    ]
    return _join(sections, trace.missing)


def _join(sections: Iterable[tuple[str, Sequence[str]]], missing: Sequence[str]) -> str:
    absent = "Missing here; `dvc pull` fetches them, or `dvc repro` makes them", missing
    blocks = ("\n  ".join([title, *lines]) for title, lines in [*sections, absent] if lines)
    return printable("\n\n".join(blocks))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _turns(turns: Sequence[int]) -> str:
    return f"turn{'s' * (len(turns) > 1)} {', '.join(map(str, turns))}"


def _numbers(values: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {value:.3f}" for name, value in values.items())


def _turn_lines(trace: Lineage) -> Iterator[str]:
    for index, turn in enumerate(trace.turns):
        label = turn.presence or "unlabelled"
        yield f"{index}. speaker {turn.speaker} [{label}] {_quoted(turn.text)}"
        if trace.turn in (None, index):
            yield from (f"     {' '.join(evidence.splitlines())}" for evidence in turn.evidence)


def _learner(learner: Learner) -> str:
    line = f"{learner.model}: {_USES[learner.use]}"
    if learner.changed:
        return f"{line}; {' and '.join(learner.changed)} changed after its training"
    return f"{line} ({_turns(learner.turns)})" if learner.turns else line


def _choice(choice: Choice) -> Iterator[str]:
    yield f"Rule: score = {Rule.read(choice.rule).formula}"
    if choice.presence_weights:
        yield f"Presence weights: {_numbers(choice.presence_weights)}"
    yield f"Winner: {_quoted(choice.candidates[0]['text'])}"
    if choice.rule["weights"]:
        yield f"Its signals: {_numbers(choice.candidates[0]['signals'])}"
    yield f"Why: {choice.why}"
    if choice.stale:
        yield "Stale: the stored reply is another; `dvc repro` chooses again."
    if choice.measured:
        yield f"Measured: {_numbers(choice.measured)}"
    if choice.judged:
        line = f"Verdict: {choice.judged['verdict']}"
        if own := choice.judged["evidence"]:
            line += f" ({choice.judged['probability']:.3f}), by {own['kind']} {own['index']}"
            line += f" {_quoted(own['text'])}"
        yield line
    yield "       score  log_prob  length  relevance"
    for rank, own in enumerate(choice.candidates, 1):
        relevance = "-" if own["relevance"] is None else f"{own['relevance']:.3f}"
        yield (
            f"{rank:>3} {own['score']:>8.3f} {own['log_prob']:>9.3f} {own['length']:>7} "
            f"{relevance:>10}  {_quoted(own['text'])}"
        )


def _negative_lines(own: "NegativeSet", cause: str | None) -> Iterator[str]:
    if not own.rows:
        yield "No set: this run's table is empty."
    elif not own.pairs:
        yield f"No set: {cause or 'it is too rare in train, or no word is similar enough'}."
    for pair in own.pairs:
        figures = {name: pair[name] for name in ("similarity", "weight") if pair[name] is not None}
        fate = "kept   " if pair["kept"] else "removed"
        reason = _PAIRS.get(pair["reason"], pair["reason"])
        yield f"{fate}  {pair['negative']}: {reason}" + f" ({_numbers(figures)})" * bool(figures)
    if own.negative_of:
        yield f"Pushed down in place of: {', '.join(own.negative_of)}"
    yield f"Trained with this table: {', '.join(own.trained) or 'no model'}"
    if own.stale:
        yield f"Stale, trained with another table: {', '.join(own.stale)}"
