"""Make questions and right answers from the training profiles."""

from pipeline.drills.making import make_drills
from pipeline.drills.pool import Pool
from pipeline.drills.settings import DrillSettings
from pipeline.lexicon.negative_table import read_table
from pipeline.project.stage import Stage
from pipeline.records import Language
from pipeline.sampling import sample
from pipeline.tables import DIALOGUES, read_dialogues, write_records

_MOST_DIALOGUES = 20_000  # to take facts from


def run(stage: Stage) -> None:
    settings, seed = stage.setting("drills", DrillSettings), stage.setting("seed", int)
    train = read_dialogues(stage.inputs.filtered("train"))
    real = sample(train, max(_MOST_DIALOGUES, settings.dialogues), seed, lambda each: each.id)
    table = read_table(stage.inputs.negatives("conceptnet"))
    # Word2Vec's neighbours that ConceptNet finds to be synonyms, or wider or narrower terms.
    compatible = set(table[~table["kept"]][["word", "negative"]].itertuples(index=False, name=None))
    pool = Pool(real, stage.setting("language", Language), compatible)
    write_records(stage.outputs.drills(), DIALOGUES, make_drills(real, pool, settings, seed))
    facts = [fact for own in pool.facts.values() for fact in own]
    stock = sum(not fact.source for fact in facts)
    print(
        f"{settings.dialogues:,} drills, from {len(facts) - stock:,} facts of the training "
        f"profiles and {stock:,} stock ones"
    )
