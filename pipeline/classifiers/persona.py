"""The persona classifier: whose profile does a reply mention? (paper 1, section IV-B)"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..errors import InputError
from ..modeling.devices import Worker
from ..records import PRESENCES, Dialogues, Exchange, Presence, Splits
from ..sampling import sample
from ..training.loop import Run
from .fitting import Fitted, accuracy, fit, start_classifier
from .inputs import Question
from .model import Classifier
from .settings import ClassifierSettings

_RATIO: dict[Presence, int] = {"user": 1, "robot": 1, "none": 3}


def train_persona(splits: Splits, settings: ClassifierSettings, run: Run) -> Fitted:
    train = _questions(splits.train, "train", settings.max_train_examples, run.seed)
    dev = _questions(splits.dev, "dev", settings.max_dev_examples, run.seed)
    test = _questions(splits.test, "test", settings.max_test_examples, run.seed)
    classifier = start_classifier(settings, len(PRESENCES), splits.training_texts, run.seed)
    curve = fit(classifier, classifier.encode, train, dev, run)
    labels = [label for question in test for label in question.labels]
    log_probs = classifier.log_probs(classifier.encode(test), run.worker)
    return Fitted(classifier, curve, {"accuracy": accuracy(log_probs, labels), "n": len(labels)})


def presence_probabilities(
    classifier: Classifier, exchanges: Sequence[Exchange], replies: Sequence[str], worker: Worker
) -> list[list[float]]:
    """For each reply, P(user), P(robot) and P(none)."""
    questions = [Question(e, 0, [reply]) for e, reply in zip(exchanges, replies, strict=True)]
    return classifier.log_probs(classifier.encode(questions), worker).exp().tolist()


def _questions(dialogues: Dialogues, split: str, limit: int, seed: int) -> list[Question]:
    """As many replies as can be had at 1:1:3. One speaker's replies share a question."""

    def labelled(presence: Presence) -> Iterator[Exchange]:
        return (e for d in dialogues() for e in d.exchanges() if e.reply.presence == presence)

    unit = max(1, limit // sum(_RATIO.values()))
    drawn = {
        presence: sample(labelled(presence), unit * share, seed, lambda exchange: exchange.id)
        for presence, share in _RATIO.items()
    }
    for presence, exchanges in drawn.items():
        if not exchanges:
            raise InputError(
                f"the persona classifier needs replies of every presence, "
                f"but no {split} reply is labelled {presence}"
            )
    unit = max(1, min(len(drawn[presence]) // share for presence, share in _RATIO.items()))
    by_speaker: defaultdict[tuple[str, int], list[tuple[Exchange, int]]] = defaultdict(list)
    for label, presence in enumerate(PRESENCES):
        for exchange in drawn[presence][: unit * _RATIO[presence]]:
            by_speaker[exchange.dialogue.id, exchange.reply.speaker].append((exchange, label))
    return [
        Question(group[0][0], 0, [e.reply.text for e, _ in group], [label for _, label in group])
        for group in by_speaker.values()
    ]
