from copy import deepcopy
from dataclasses import replace

import pytest
import torch
import transformers

from pipeline.classifiers.fitting import cross_validate, fit
from pipeline.classifiers.inputs import CANDIDATE, Question, encode_pairs
from pipeline.classifiers.judge_training import judge_task
from pipeline.classifiers.model import Classifier
from pipeline.classifiers.persona import persona_task
from pipeline.classifiers.settings import ClassifierLengths, ClassifierSettings
from pipeline.engine.modeling.backbone import Backbone
from pipeline.engine.modeling.settings import BackboneSettings, Shape
from pipeline.engine.training.loop import Run
from pipeline.engine.training.settings import TrainingSettings
from pipeline.errors import InputError
from pipeline.records import VERDICTS, JudgedPair
from tests import models
from tests.models import CPU, DIALOGUES

LENGTHS = ClassifierLengths(40, 40, 20)
SETTINGS = ClassifierSettings(
    BackboneSettings("scratch", shape=Shape(1, 32, 2, 400)), TrainingSettings(6, 8, 0.01, 2), 100
)
EXCHANGE, REPLIES = DIALOGUES[0].exchanges()[2], ["nice", "i have a dog", "what do you do"]
MANY = [replace(each, id=f"{each.id}{copy}") for copy in range(20) for each in DIALOGUES]


def classifier(model_type="bert", classes=3):
    torch.manual_seed(0)
    stock = transformers.AutoModel.from_config(models.config(model_type), add_pooling_layer=False)
    return Classifier(
        Backbone(deepcopy(stock), models.codec()), LENGTHS, classes
    ).eval(), stock.eval()


@pytest.mark.parametrize("model_type", ["bert", "roberta", "ernie"])
def test_one_pass_equals_transformers_on_each_candidate_alone(model_type):
    model, stock = classifier(model_type)
    examples = model.encode([Question(EXCHANGE, 3, REPLIES), Question(EXCHANGE, 0, REPLIES[:1])])
    examples += encode_pairs([("i sing", "my cat is old")], models.codec(), LENGTHS)
    expected = []
    for example in examples:
        for ids, roles in zip(example.candidates, example.candidate_roles, strict=True):
            tokens, shared = torch.tensor([example.context + ids]), len(example.context)
            mask = torch.zeros(1, 1, tokens.shape[1], tokens.shape[1])
            mask[:, :, :shared, shared:] = -torch.inf
            types = (torch.tensor([example.context_roles + roles]) == CANDIDATE).long()
            positions = torch.arange(tokens.shape[1])[None] + 2 * (model_type == "roberta")
            states = stock(tokens, mask, types, positions).last_hidden_state
            expected.append(model.added["head"](states[0, shared:].mean(0)).log_softmax(0))
    torch.testing.assert_close(model.log_probs(examples, CPU), torch.stack(expected).detach())


def test_persona_examples_come_at_one_to_one_to_three():
    questions = persona_task(lambda: MANY, lambda: MANY, SETTINGS, 0).train
    labels = [label for question in questions for label in question.labels]
    assert [labels.count(label) for label in range(3)] == [20, 20, 60]


def test_the_sampled_ids_name_the_replies_that_are_taught():
    task = persona_task(lambda: MANY, lambda: MANY[:8], SETTINGS, 0)
    replies = {e.id: (d.id, e.reply.text) for d in MANY for e in d.exchanges()}
    for split, questions in (("train", task.train), ("dev", task.dev)):
        taught = [(q.exchange.dialogue.id, text) for q in questions for text in q.replies]
        assert sorted(replies[id_] for id_ in task.sampled[split]) == sorted(taught)


def test_a_class_with_no_example_is_an_error():
    bland = [replace(d, turns=tuple(replace(t, presence="none") for t in d.turns)) for d in MANY]
    with pytest.raises(InputError, match="every training reply is labelled none"):
        persona_task(lambda: bland, lambda: MANY, SETTINGS, 0)


def test_cross_validation_holds_out_each_fold(tmp_path):
    def accuracies(word_for, folder):
        pairs = [JudgedPair(f"{word_for(i)} {i}", "fact", VERDICTS[i % 3]) for i in range(150)]
        settings = replace(SETTINGS, folds=5)
        (tmp_path / folder).mkdir()
        run = Run("judge", settings.training, 0, tmp_path / folder, CPU)
        return cross_validate(judge_task(pairs, settings, 0), settings, run)

    learnable = accuracies(lambda i: VERDICTS[i % 3], "learnable")
    assert len(learnable) == 5
    assert min(learnable) > 0.9
    assert sum(accuracies(lambda i: "word", "only by heart")) / 5 < 0.5


def test_a_saved_classifier_scores_the_same(tmp_path):
    task = persona_task(lambda: MANY, lambda: MANY, SETTINGS, 0)
    model, curve = fit(task, SETTINGS, Run("persona", SETTINGS.training, 0, tmp_path, CPU))
    assert curve[-1]["loss"] < 0.8 * curve[0]["loss"]
    model.save(tmp_path / "model")
    examples = model.encode(task.dev)
    loaded = Classifier.load(tmp_path / "model")
    torch.testing.assert_close(loaded.log_probs(examples, CPU), model.log_probs(examples, CPU))
