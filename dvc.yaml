# Each stage is the module of its name in stages/. Its deps are its data, then all the code that it
# imports, since DVC does not follow imports; tests/project/test_dag.py checks them.
stages:
  check:
    desc: Refuse a bad setting or backbone before anything long runs
    cmd: python -m stages check
    params: [run, classifiers, generator, systems, decoding]
    deps: [
      stages/check.py, pipeline/classifiers/settings.py, pipeline/corpus/download.py,
      pipeline/corpus/settings.py, pipeline/corpus/sources.py, pipeline/decoding/settings.py,
      pipeline/demo/settings.py, pipeline/evaluation/selection.py, pipeline/evaluation/settings.py,
      pipeline/generator/fit_checks.py, pipeline/generator/settings.py,
      pipeline/lexicon/settings.py, pipeline/modeling/codec.py, pipeline/modeling/digest.py,
      pipeline/modeling/origins.py, pipeline/modeling/scratch.py, pipeline/modeling/settings.py,
      pipeline/presence/settings.py, pipeline/project/guard.py, pipeline/project/leftovers.py,
      pipeline/project/params.py, pipeline/project/roles.py, pipeline/project/schema.py,
      pipeline/project/source_settings.py, pipeline/project/stage.py, pipeline/project/systems.py,
      pipeline/training/settings.py, pipeline/checks.py, pipeline/errors.py, pipeline/files.py,
      pipeline/records.py]

  fetch:
    desc: Bring in the demo's files, the official ones or your own
    cmd: python -m stages fetch
    params: [sources, language, seed]
    deps: [
      data/local,
      stages/fetch.py, pipeline/demo, pipeline/corpus/download.py, pipeline/corpus/sources.py,
      pipeline/project/params.py, pipeline/project/roles.py, pipeline/project/source_settings.py,
      pipeline/project/stage.py, pipeline/errors.py, pipeline/figures.py, pipeline/files.py,
      pipeline/records.py]
    outs:
      - data/${preset}/raw/corpus
      - data/${preset}/raw/conceptnet
      - data/${preset}/raw/judge
      - data/${preset}/raw/sources.json

  filter:
    desc: Keep dyadic dialogues with complete profiles, and split them
    cmd: python -m stages filter
    params: [filter]
    deps: [
      "data/${preset}/raw/corpus", exclusions.txt,
      stages/filter.py, pipeline/corpus/readers, pipeline/corpus/blocks.py,
      pipeline/corpus/exclusions.py, pipeline/corpus/filtering.py, pipeline/corpus/limits.py,
      pipeline/corpus/screening.py, pipeline/corpus/settings.py, pipeline/corpus/splits.py,
      pipeline/project/params.py, pipeline/project/roles.py, pipeline/project/stage.py,
      pipeline/checks.py, pipeline/errors.py, pipeline/files.py, pipeline/records.py,
      pipeline/sampling.py, pipeline/tables.py]
    outs:
      - data/${preset}/filtered

  label:
    desc: Label each turn with the profile that it mentions
    cmd: python -m stages label
    params: [language, label]
    deps: [
      "data/${preset}/filtered",
      stages/label.py, pipeline/presence, pipeline/corpus/settings.py, pipeline/corpus/splits.py,
      pipeline/lexicon/chinese.py, pipeline/lexicon/function_words.py, pipeline/lexicon/pronouns.py,
      pipeline/lexicon/stems.py, pipeline/lexicon/words.py, pipeline/project/params.py,
      pipeline/project/stage.py, pipeline/checks.py, pipeline/errors.py, pipeline/files.py,
      pipeline/records.py, pipeline/sampling.py, pipeline/tables.py]
    outs:
      - data/${preset}/labelled

  sets:
    desc: Draw the replies to tune and test on
    cmd: python -m stages sets
    params: [sets, seed]
    deps: [
      "data/${preset}/labelled/dev.parquet", "data/${preset}/labelled/test.parquet",
      "data/${preset}/labelled/test_biased.parquet",
      stages/sets.py, pipeline/evaluation/settings.py, pipeline/project/params.py,
      pipeline/project/stage.py, pipeline/checks.py, pipeline/errors.py, pipeline/files.py,
      pipeline/records.py, pipeline/sampling.py, pipeline/sets.py, pipeline/tables.py]
    outs:
      - data/${preset}/sets

  card:
    desc: The data card, from sources to splits
    cmd: python -m stages card
    params: [language, sources]
    deps: [
      "data/${preset}/raw/sources.json", "data/${preset}/filtered", "data/${preset}/labelled",
      stages/card.py, pipeline/corpus/card.py, pipeline/corpus/download.py,
      pipeline/corpus/settings.py, pipeline/corpus/sources.py, pipeline/corpus/splits.py,
      pipeline/demo/settings.py, pipeline/project/params.py, pipeline/project/roles.py,
      pipeline/project/source_settings.py, pipeline/project/stage.py, pipeline/checks.py,
      pipeline/errors.py, pipeline/figures.py, pipeline/files.py, pipeline/records.py,
      pipeline/sampling.py, pipeline/tables.py]
    outs:
      - metrics/${preset}/card.json: {cache: false}

  word2vec:
    desc: Negative sets from Word2Vec neighbours
    cmd: python -m stages word2vec
    params: [language, word2vec, seed]
    deps: [
      "data/${preset}/filtered/train.parquet",
      stages/word2vec.py, pipeline/lexicon/chinese.py, pipeline/lexicon/function_words.py,
      pipeline/lexicon/negative_table.py, pipeline/lexicon/neighbours.py,
      pipeline/lexicon/settings.py, pipeline/lexicon/words.py, pipeline/project/params.py,
      pipeline/project/stage.py, pipeline/checks.py, pipeline/errors.py, pipeline/files.py,
      pipeline/records.py, pipeline/sampling.py, pipeline/tables.py]
    outs:
      - data/${preset}/negatives/word2vec.tsv

  conceptnet_import:
    desc: Build the ConceptNet database
    cmd: python -m stages conceptnet_import
    params: [language]
    deps: [
      "data/${preset}/raw/conceptnet",
      stages/conceptnet_import.py, pipeline/lexicon/assertions.py, pipeline/lexicon/conceptnet.py,
      pipeline/project/params.py, pipeline/project/roles.py, pipeline/project/stage.py,
      pipeline/errors.py, pipeline/files.py, pipeline/records.py]
    outs:
      - data/${preset}/conceptnet.db

  conceptnet:
    desc: Edit the negative sets with ConceptNet
    cmd: python -m stages conceptnet
    params: [language, conceptnet]
    deps: [
      "data/${preset}/negatives/word2vec.tsv", "data/${preset}/conceptnet.db",
      stages/conceptnet.py, pipeline/lexicon/assertions.py, pipeline/lexicon/chinese.py,
      pipeline/lexicon/conceptnet.py, pipeline/lexicon/negative_sets.py,
      pipeline/lexicon/negative_table.py, pipeline/lexicon/numerals.py,
      pipeline/lexicon/settings.py, pipeline/lexicon/stems.py, pipeline/lexicon/words.py,
      pipeline/project/params.py, pipeline/project/stage.py, pipeline/checks.py, pipeline/errors.py,
      pipeline/files.py, pipeline/records.py]
    outs:
      - data/${preset}/negatives/conceptnet.tsv

  pairs:
    desc: Read the judge's pairs
    cmd: python -m stages pairs
    deps: [
      "data/${preset}/raw/judge",
      stages/pairs.py, pipeline/corpus/readers, pipeline/corpus/blocks.py,
      pipeline/corpus/limits.py, pipeline/corpus/pairs.py, pipeline/corpus/settings.py,
      pipeline/project/params.py, pipeline/project/roles.py, pipeline/project/stage.py,
      pipeline/checks.py, pipeline/errors.py, pipeline/files.py, pipeline/records.py,
      pipeline/sampling.py, pipeline/tables.py]
    outs:
      - data/${preset}/pairs

  persona:
    desc: Train the classifier of whose profile a reply mentions
    cmd: python -m stages persona
    params: [classifiers.persona, seed]
    deps: [
      "data/${preset}/labelled/train.parquet", "data/${preset}/labelled/dev.parquet",
      stages/persona.py, stages/classifier.py, stages/compute.py, stages/trained.py,
      pipeline/modeling, pipeline/training, pipeline/classifiers/fitting.py,
      pipeline/classifiers/inputs.py, pipeline/classifiers/model.py,
      pipeline/classifiers/persona.py, pipeline/classifiers/sampled.py,
      pipeline/classifiers/settings.py, pipeline/project/params.py, pipeline/project/provenance.py,
      pipeline/project/stage.py, pipeline/checks.py, pipeline/errors.py, pipeline/figures.py,
      pipeline/files.py, pipeline/records.py, pipeline/sampling.py, pipeline/tables.py]
    outs:
      - models/${preset}/persona
      - data/${preset}/provenance/persona.json
    plots:
      - metrics/${preset}/curves/persona.csv: &curve
          {cache: false, x: step, y: loss, template: pipeline/reporting/loss_curve.json}

  relevance:
    desc: Train the classifier that reranks candidates
    cmd: python -m stages relevance
    params: [classifiers.relevance, seed]
    deps: [
      "data/${preset}/filtered/train.parquet", "data/${preset}/filtered/dev.parquet",
      stages/relevance.py, stages/classifier.py, stages/compute.py, stages/trained.py,
      pipeline/modeling, pipeline/training, pipeline/classifiers/fitting.py,
      pipeline/classifiers/matcher.py, pipeline/classifiers/matcher_inputs.py,
      pipeline/classifiers/relevance.py, pipeline/classifiers/sampled.py,
      pipeline/classifiers/settings.py, pipeline/project/params.py, pipeline/project/provenance.py,
      pipeline/project/stage.py, pipeline/checks.py, pipeline/errors.py, pipeline/figures.py,
      pipeline/files.py, pipeline/records.py, pipeline/sampling.py, pipeline/tables.py]
    outs:
      - models/${preset}/relevance
      - data/${preset}/provenance/relevance.json
    plots:
      - metrics/${preset}/curves/relevance.csv: *curve

  judge:
    desc: Train the judge of consistency with a profile
    cmd: python -m stages judge
    params: [classifiers.judge, seed]
    deps: [
      "data/${preset}/pairs/train.parquet",
      stages/judge.py, stages/classifier.py, stages/compute.py, stages/trained.py,
      pipeline/modeling, pipeline/training, pipeline/classifiers/fitting.py,
      pipeline/classifiers/inputs.py, pipeline/classifiers/judge.py, pipeline/classifiers/model.py,
      pipeline/classifiers/sampled.py, pipeline/classifiers/settings.py, pipeline/project/params.py,
      pipeline/project/provenance.py, pipeline/project/stage.py, pipeline/checks.py,
      pipeline/errors.py, pipeline/figures.py, pipeline/files.py, pipeline/records.py,
      pipeline/sampling.py, pipeline/tables.py]
    outs:
      - models/${preset}/judge
      - data/${preset}/provenance/judge.json
    plots:
      - metrics/${preset}/curves/judge.csv: *curve

  classifier_tests:
    desc: Score the classifiers on the test data
    cmd: python -m stages classifier_tests
    params: [classifiers.tests, seed]
    deps: [
      "models/${preset}/persona", "models/${preset}/relevance", "models/${preset}/judge",
      "data/${preset}/labelled/test.parquet", "data/${preset}/pairs/test.parquet",
      stages/classifier_tests.py, stages/compute.py, pipeline/modeling, pipeline/training,
      pipeline/classifiers/fitting.py, pipeline/classifiers/inputs.py,
      pipeline/classifiers/judge.py, pipeline/classifiers/matcher.py,
      pipeline/classifiers/matcher_inputs.py, pipeline/classifiers/model.py,
      pipeline/classifiers/persona.py, pipeline/classifiers/relevance.py,
      pipeline/classifiers/settings.py, pipeline/project/params.py, pipeline/project/stage.py,
      pipeline/checks.py, pipeline/errors.py, pipeline/figures.py, pipeline/files.py,
      pipeline/records.py, pipeline/sampling.py, pipeline/tables.py]
    outs:
      - data/${preset}/classifier_tests.json

  negatives:
    desc: Hand a system the negative sets that it asks for
    matrix:
      system: ${run.systems}
    cmd: python -m stages negatives ${item.system}
    params: ["systems.${item.system}.negatives"]
    deps: [
      "data/${preset}/negatives/word2vec.tsv", "data/${preset}/negatives/conceptnet.tsv",
      stages/negatives.py, pipeline/lexicon/negative_table.py, pipeline/project/params.py,
      pipeline/project/stage.py, pipeline/project/systems.py, pipeline/errors.py, pipeline/files.py,
      pipeline/records.py]
    outs:
      - data/${preset}/negatives/by_system/${item.system}.tsv

  finetune:
    desc: Train a system's generator
    matrix: &generators
      system: ${run.systems}
      seed: ${run.seeds}
    cmd: python -m stages finetune ${item.system} ${item.seed}
    params: [language, generator, "systems.${item.system}.model"]
    deps: [
      "data/${preset}/labelled/train.parquet", "data/${preset}/labelled/dev.parquet",
      "data/${preset}/negatives/by_system/${item.system}.tsv",
      stages/finetune.py, stages/compute.py, stages/trained.py, pipeline/generator,
      pipeline/modeling, pipeline/training, pipeline/lexicon/chinese.py,
      pipeline/lexicon/negative_table.py, pipeline/lexicon/token_vectors.py,
      pipeline/lexicon/words.py, pipeline/project/params.py, pipeline/project/provenance.py,
      pipeline/project/stage.py, pipeline/checks.py, pipeline/errors.py, pipeline/files.py,
      pipeline/records.py, pipeline/sampling.py, pipeline/tables.py]
    outs:
      - models/${preset}/generators/${key}
      - data/${preset}/provenance/${key}.json
    plots:
      - metrics/${preset}/curves/generators/${key}.csv: *curve

  candidates:
    desc: Diverse beam search, and the likelihood of the gold replies
    matrix: *generators
    cmd: python -m stages candidates ${item.system} ${item.seed}
    params: [decoding, "systems.${item.system}.variants"]
    deps: [
      "models/${preset}/generators/${key}", "data/${preset}/sets",
      stages/candidates.py, stages/compute.py, stages/rows.py, pipeline/decoding, pipeline/modeling,
      pipeline/generator/attributes.py, pipeline/generator/batches.py,
      pipeline/generator/branched_layout.py, pipeline/generator/concatenated_layout.py,
      pipeline/generator/fit_checks.py, pipeline/generator/folder.py,
      pipeline/generator/fused_layout.py, pipeline/generator/fusion.py,
      pipeline/generator/inputs.py, pipeline/generator/pointer.py, pipeline/generator/recurrent.py,
      pipeline/generator/settings.py, pipeline/generator/token_loss.py,
      pipeline/generator/transformer.py, pipeline/project/params.py, pipeline/project/stage.py,
      pipeline/project/systems.py, pipeline/training/settings.py, pipeline/checks.py,
      pipeline/errors.py, pipeline/files.py, pipeline/records.py, pipeline/sampling.py,
      pipeline/sets.py, pipeline/tables.py]
    outs:
      - data/${preset}/candidates/${key}

  score:
    desc: Score each candidate's relevance and its other signals
    matrix: *generators
    cmd: python -m stages score ${item.system} ${item.seed}
    params: [language, "systems.${item.system}"]
    deps: [
      "data/${preset}/candidates/${key}", "models/${preset}/relevance", "data/${preset}/sets",
      stages/score.py, stages/compute.py, stages/rows.py, pipeline/modeling,
      pipeline/classifiers/inputs.py, pipeline/classifiers/matcher.py,
      pipeline/classifiers/matcher_inputs.py, pipeline/classifiers/model.py,
      pipeline/classifiers/scoring.py, pipeline/classifiers/settings.py,
      pipeline/evaluation/claims.py, pipeline/evaluation/overlap.py, pipeline/evaluation/signals.py,
      pipeline/lexicon/chinese.py, pipeline/lexicon/function_words.py, pipeline/lexicon/pronouns.py,
      pipeline/lexicon/stems.py, pipeline/lexicon/words.py, pipeline/project/params.py,
      pipeline/project/stage.py, pipeline/project/systems.py, pipeline/training/settings.py,
      pipeline/checks.py, pipeline/errors.py, pipeline/files.py, pipeline/records.py,
      pipeline/sampling.py, pipeline/sets.py, pipeline/tables.py]
    outs:
      - data/${preset}/scored/${key}

  select:
    desc: Choose each reply by its stored scores
    matrix: *generators
    cmd: python -m stages select ${item.system} ${item.seed}
    params: [language, selection, "systems.${item.system}"]
    deps: [
      "data/${preset}/scored/${key}", "data/${preset}/sets",
      stages/select.py, stages/rows.py, pipeline/evaluation/overlap.py,
      pipeline/evaluation/selection.py, pipeline/evaluation/settings.py,
      pipeline/evaluation/tuning.py, pipeline/project/params.py, pipeline/project/stage.py,
      pipeline/project/systems.py, pipeline/checks.py, pipeline/errors.py, pipeline/figures.py,
      pipeline/files.py, pipeline/records.py, pipeline/sampling.py, pipeline/sets.py,
      pipeline/tables.py]
    outs:
      - data/${preset}/replies/${key}

  responder:
    desc: One folder with all that the system needs to reply
    matrix: *generators
    cmd: python -m stages responder ${item.system} ${item.seed}
    params: [language, decoding, "systems.${item.system}.cmim"]
    deps: [
      "models/${preset}/generators/${key}", "models/${preset}/relevance",
      "data/${preset}/replies/${key}",
      stages/responder.py, pipeline/decoding/settings.py, pipeline/evaluation/selection.py,
      pipeline/modeling/settings.py, pipeline/project/params.py, pipeline/project/stage.py,
      pipeline/checks.py, pipeline/errors.py, pipeline/figures.py, pipeline/files.py,
      pipeline/records.py, pipeline/responder_folder.py]
    outs:
      - models/${preset}/responders/${key}

  measure:
    desc: Have the persona classifier and the judge read the replies
    matrix: *generators
    cmd: python -m stages measure ${item.system} ${item.seed}
    deps: [
      "data/${preset}/replies/${key}", "models/${preset}/persona", "models/${preset}/judge",
      "data/${preset}/sets",
      stages/measure.py, stages/compute.py, pipeline/modeling, pipeline/training,
      pipeline/classifiers/fitting.py, pipeline/classifiers/inputs.py,
      pipeline/classifiers/judge.py, pipeline/classifiers/measuring.py,
      pipeline/classifiers/model.py, pipeline/classifiers/persona.py,
      pipeline/classifiers/settings.py, pipeline/evaluation/verdicts.py, pipeline/project/params.py,
      pipeline/project/stage.py, pipeline/checks.py, pipeline/errors.py, pipeline/files.py,
      pipeline/records.py, pipeline/sampling.py, pipeline/sets.py, pipeline/tables.py]
    outs:
      - data/${preset}/measured/${key}

  measure_human:
    desc: The same for the gold replies
    cmd: python -m stages measure_human
    deps: [
      "models/${preset}/persona", "models/${preset}/judge", "data/${preset}/sets",
      stages/measure_human.py, stages/compute.py, pipeline/modeling, pipeline/training,
      pipeline/classifiers/fitting.py, pipeline/classifiers/inputs.py,
      pipeline/classifiers/judge.py, pipeline/classifiers/measuring.py,
      pipeline/classifiers/model.py, pipeline/classifiers/persona.py,
      pipeline/classifiers/settings.py, pipeline/evaluation/verdicts.py, pipeline/project/params.py,
      pipeline/project/stage.py, pipeline/checks.py, pipeline/errors.py, pipeline/files.py,
      pipeline/records.py, pipeline/sampling.py, pipeline/sets.py, pipeline/tables.py]
    outs:
      - data/${preset}/measured/human.parquet

  metrics:
    desc: Score every reply, and sum up
    cmd: python -m stages metrics
    params: [language, seed, label, run, systems, metrics]
    deps: [
      "data/${preset}/measured", "data/${preset}/replies", "data/${preset}/scored",
      "data/${preset}/labelled", "data/${preset}/sets", "data/${preset}/raw/sources.json",
      "data/${preset}/classifier_tests.json", "data/${preset}/provenance",
      stages/metrics.py, pipeline/presence, pipeline/corpus/settings.py, pipeline/corpus/splits.py,
      pipeline/evaluation/bootstrap.py, pipeline/evaluation/calibration.py,
      pipeline/evaluation/digests.py, pipeline/evaluation/metrics.py, pipeline/evaluation/names.py,
      pipeline/evaluation/overlap.py, pipeline/evaluation/scores.py,
      pipeline/evaluation/settings.py, pipeline/evaluation/summary.py,
      pipeline/evaluation/verdicts.py, pipeline/lexicon/chinese.py,
      pipeline/lexicon/function_words.py, pipeline/lexicon/pronouns.py, pipeline/lexicon/stems.py,
      pipeline/lexicon/words.py, pipeline/project/params.py, pipeline/project/provenance.py,
      pipeline/project/stage.py, pipeline/project/systems.py, pipeline/checks.py,
      pipeline/errors.py, pipeline/figures.py, pipeline/files.py, pipeline/records.py,
      pipeline/sampling.py, pipeline/sets.py, pipeline/tables.py]
    outs:
      - models/${preset}/calibration.json
      - metrics/${preset}/scores: {cache: false}
      - metrics/${preset}/details.json: {cache: false}
      - metrics/${preset}/provenance.json: {cache: false}
    metrics:
      - metrics/${preset}/summary.json: {cache: false}
      - metrics/${preset}/classifiers.json: {cache: false}

  report:
    desc: Write the report
    cmd: python -m stages report
    params: [preset, language, run, systems]
    deps: [
      "metrics/${preset}/summary.json", "metrics/${preset}/details.json",
      "metrics/${preset}/card.json", "metrics/${preset}/provenance.json",
      "metrics/${preset}/scores", "metrics/${preset}/curves", "data/${preset}/sets",
      "data/${preset}/scored",
      stages/report.py, pipeline/reporting/sections, pipeline/reporting/templates,
      pipeline/corpus/download.py, pipeline/corpus/sources.py, pipeline/evaluation/names.py,
      pipeline/evaluation/overlap.py, pipeline/evaluation/scores.py,
      pipeline/evaluation/selection.py, pipeline/evaluation/verdicts.py, pipeline/project/params.py,
      pipeline/project/stage.py, pipeline/project/systems.py, pipeline/reporting/blocks.py,
      pipeline/reporting/charts.py, pipeline/reporting/dag.py, pipeline/reporting/markdown.py,
      pipeline/reporting/page.py, pipeline/reporting/papers.py, pipeline/reporting/papers.yaml,
      pipeline/reporting/report.py, pipeline/reporting/run.py, pipeline/errors.py,
      pipeline/figures.py, pipeline/files.py, pipeline/markup.py, pipeline/records.py,
      pipeline/sampling.py, pipeline/sets.py, pipeline/tables.py]
    outs:
      - metrics/${preset}/report.md: {cache: false}
      - metrics/${preset}/report.html
