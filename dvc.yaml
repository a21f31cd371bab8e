# Each stage is the module of its name in stages/. It reruns when its data, its settings or the
# meaning of its code change: `code` hashes that meaning into code.yaml.
stages:
  code:
    desc: Hash what each stage's code means
    cmd: python -m stages code
    params: [run.systems, systems]
    deps: [pipeline, stages]
    outs:
      - code.yaml: {cache: false}

  check:
    desc: Refuse a bad setting or backbone, and plan what the systems ask of each generator
    cmd: python -m stages check
    params: [run, classifiers, generator, systems, rankers, decoding, {code.yaml: [check]}]
    outs:
      - plan.yaml: {cache: false}

  # The corpus

  fetch:
    desc: Bring in the demo's files, the official ones or your own
    cmd: python -m stages fetch
    params: [sources, language, seed, {code.yaml: [fetch]}]
    deps:
      - data/local
    outs:
      - data/${preset}/raw/corpus
      - data/${preset}/raw/conceptnet
      - data/${preset}/raw/judge
      - data/${preset}/raw/sources.json

  filter:
    desc: Keep dyadic dialogues with complete profiles, and split them
    cmd: python -m stages filter
    params: [filter, sources, {code.yaml: [filter]}]
    deps:
      - data/${preset}/raw/corpus
      - data/local
      - exclusions.txt
    outs:
      - data/${preset}/filtered

  label:
    desc: Label each turn with the profile that it mentions
    cmd: python -m stages label
    params: [language, label, {code.yaml: [label]}]
    deps:
      - data/${preset}/filtered
    outs:
      - data/${preset}/labelled

  sets:
    desc: Draw the replies to tune and test on, and the interview's questions
    cmd: python -m stages sets
    params: [language, sets, interview, seed, {code.yaml: [sets]}]
    deps:
      - data/${preset}/labelled/dev.parquet
      - data/${preset}/labelled/test.parquet
      - data/${preset}/labelled/test_biased.parquet
    outs:
      - data/${preset}/sets

  lengths:
    desc: Settle the generators' limits on the train split, and count what they cut
    cmd: python -m stages lengths
    params: [generator.backbone, generator.lengths, decoding.max_tokens, {code.yaml: [lengths]}]
    deps:
      - data/${preset}/filtered
    outs:
      - data/${preset}/lengths.json
      - data/${preset}/cuts.json

  card:
    desc: The data card, from sources to splits
    cmd: python -m stages card
    params: [language, sources, {code.yaml: [card]}]
    deps:
      - data/${preset}/raw/sources.json
      - data/${preset}/filtered
      - data/${preset}/labelled
      - data/${preset}/cuts.json
    outs:
      - metrics/${preset}/card.json: {cache: false}

  # What a generator can learn from beside it: paper 2's negative sets, and drills

  word2vec:
    desc: Negative sets from Word2Vec neighbours
    cmd: python -m stages word2vec
    params: [language, word2vec, seed, {code.yaml: [word2vec]}]
    deps:
      - data/${preset}/filtered/train.parquet
    outs:
      - data/${preset}/negatives/word2vec.tsv

  conceptnet_import:
    desc: Build the ConceptNet database
    cmd: python -m stages conceptnet_import
    params: [language, {code.yaml: [conceptnet_import]}]
    deps:
      - data/${preset}/raw/conceptnet
    outs:
      - data/${preset}/conceptnet.db

  conceptnet:
    desc: Edit the negative sets with ConceptNet
    cmd: python -m stages conceptnet
    params: [language, conceptnet, {code.yaml: [conceptnet]}]
    deps:
      - data/${preset}/negatives/word2vec.tsv
      - data/${preset}/conceptnet.db
    outs:
      - data/${preset}/negatives/conceptnet.tsv

  drills:
    desc: Make questions and right answers from the training profiles
    cmd: python -m stages drills
    params: [language, drills, seed, {code.yaml: [drills]}]
    deps:
      - data/${preset}/filtered/train.parquet
      - data/${preset}/negatives/conceptnet.tsv
    outs:
      - data/${preset}/drills.parquet

  supplies:
    desc: Hand a system the negative sets, drills or file of replies that it asks for
    matrix:
      system: ${run.systems}
    cmd: python -m stages supplies ${item.system}
    params: [{plan.yaml: ["${item.system}.supplies"]}, {code.yaml: [supplies]}]
    deps:
      - data/${preset}/negatives/word2vec.tsv
      - data/${preset}/negatives/conceptnet.tsv
      - data/${preset}/drills.parquet
      - data/local
      - exclusions.txt
    outs:
      - data/${preset}/supplies/${item.system}

  # The classifiers

  pairs:
    desc: Read the judge's pairs, and make those that come from the train split
    cmd: python -m stages pairs
    params: [{code.yaml: [pairs]}]
    deps:
      - data/${preset}/raw/judge
      - data/${preset}/filtered
    outs:
      - data/${preset}/pairs

  persona:
    desc: Train the classifier of whose profile a reply mentions
    cmd: python -m stages persona
    params: [classifiers.persona, seed, {code.yaml: [persona]}]
    deps:
      - data/${preset}/labelled/train.parquet
      - data/${preset}/labelled/dev.parquet
    outs:
      - models/${preset}/persona
      - data/${preset}/provenance/persona.json
      - data/${preset}/commits/persona.json
    plots:
      - metrics/${preset}/curves/persona.csv: &curve
          {cache: false, x: step, y: loss, template: pipeline/reporting/loss_curve.json}

  relevance:
    desc: Train the classifier that reranks candidates
    cmd: python -m stages relevance
    params: [classifiers.relevance, seed, {code.yaml: [relevance]}]
    deps:
      - data/${preset}/filtered/train.parquet
      - data/${preset}/filtered/dev.parquet
    outs:
      - models/${preset}/relevance
      - data/${preset}/provenance/relevance.json
      - data/${preset}/commits/relevance.json
    plots:
      - metrics/${preset}/curves/relevance.csv: *curve

  judge:
    desc: Train the judge of consistency with a profile and with earlier turns
    cmd: python -m stages judge
    params: [classifiers.judge, seed, {code.yaml: [judge]}]
    deps:
      - data/${preset}/pairs/train.parquet
      - data/${preset}/pairs/turns.parquet
      - data/${preset}/pairs/corpus.parquet
    outs:
      - models/${preset}/judge
      - data/${preset}/provenance/judge.json
      - data/${preset}/commits/judge.json
    plots:
      - metrics/${preset}/curves/judge.csv: *curve

  classifier_tests:
    desc: Score the classifiers on the test data
    cmd: python -m stages classifier_tests
    params: [classifiers.tests, seed, {code.yaml: [classifier_tests]}]
    deps:
      - models/${preset}/persona
      - models/${preset}/relevance
      - models/${preset}/judge
      - data/${preset}/labelled/test.parquet
      - data/${preset}/pairs
    outs:
      - data/${preset}/classifier_tests.json

  # Each generator, and the systems that use it

  finetune:
    desc: Train a system's generator
    matrix: &generators
      system: ${run.systems}
      seed: ${run.seeds}
    cmd: python -m stages finetune ${item.system} ${item.seed}
    params:
      - language
      - generator
      - systems.${item.system}.model
      - code.yaml: ["finetune.${item.system}"]
    deps:
      - data/${preset}/labelled/train.parquet
      - data/${preset}/labelled/dev.parquet
      - data/${preset}/lengths.json
      - data/${preset}/supplies/${item.system}
    outs:
      - models/${preset}/generators/${key}
      - data/${preset}/provenance/${key}.json
      - data/${preset}/commits/${key}.json
    plots:
      - metrics/${preset}/curves/generators/${key}.csv: *curve

  candidates:
    desc: Diverse beam search, and the likelihood of the gold replies
    matrix: *generators
    cmd: python -m stages candidates ${item.system} ${item.seed}
    params: [{plan.yaml: ["${item.system}.decoding"]}, {code.yaml: ["candidates.${item.system}"]}]
    deps:
      - models/${preset}/generators/${key}
      - data/${preset}/sets
    outs:
      - data/${preset}/candidates/${key}

  forced:
    desc: The same search under each forced presence
    matrix: *generators
    cmd: python -m stages forced ${item.system} ${item.seed}
    params:
      - plan.yaml: ["${item.system}.decoding", "${item.system}.forced"]
      - code.yaml: ["forced.${item.system}"]
    deps:
      - models/${preset}/generators/${key}
      - data/${preset}/sets
    outs:
      - data/${preset}/forced/${key}

  score:
    desc: Score each candidate's relevance and its other signals
    matrix: *generators
    cmd: python -m stages score ${item.system} ${item.seed}
    params: [language, {plan.yaml: ["${item.system}.signals"]}, {code.yaml: [score]}]
    deps:
      - data/${preset}/candidates/${key}
      - data/${preset}/forced/${key}
      - models/${preset}/relevance
      - data/${preset}/sets
    outs:
      - data/${preset}/scored/${key}

  select:
    desc: Have each system's ranker choose its replies
    matrix: *generators
    cmd: python -m stages select ${item.system} ${item.seed}
    params: [language, selection, {plan.yaml: ["${item.system}.choices"]}, {code.yaml: [select]}]
    deps:
      - data/${preset}/scored/${key}
      - data/${preset}/sets
    outs:
      - data/${preset}/replies/${key}

  responder:
    desc: For each system, one folder with all that it needs to reply
    matrix: *generators
    cmd: python -m stages responder ${item.system} ${item.seed}
    params:
      - language
      - plan.yaml: ["${item.system}.decoding", "${item.system}.choices"]
      - code.yaml: [responder]
    deps:
      - models/${preset}/generators/${key}
      - models/${preset}/relevance
      - data/${preset}/replies/${key}
    outs:
      - models/${preset}/responders/${key}
      - models/${preset}/variants/${key}

  # The results

  measure:
    desc: Have the persona classifier and the judge read the replies
    matrix: *generators
    cmd: python -m stages measure ${item.system} ${item.seed}
    params: [{code.yaml: [measure]}]
    deps:
      - data/${preset}/replies/${key}
      - models/${preset}/persona
      - models/${preset}/judge
      - data/${preset}/sets
    outs:
      - data/${preset}/measured/${key}

  measure_human:
    desc: The same for the gold replies
    cmd: python -m stages measure_human
    params: [{code.yaml: [measure_human]}]
    deps:
      - models/${preset}/persona
      - models/${preset}/judge
      - data/${preset}/sets
    outs:
      - data/${preset}/measured/human.parquet

  metrics:
    desc: Score every reply, and sum up
    cmd: python -m stages metrics
    params: [language, seed, sources, label, run, systems, rankers, metrics, {code.yaml: [metrics]}]
    deps:
      - data/${preset}/measured
      - data/${preset}/replies
      - data/${preset}/scored
      - data/${preset}/labelled
      - data/${preset}/sets
      - data/${preset}/raw/sources.json
      - data/${preset}/classifier_tests.json
      - data/${preset}/provenance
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
    params:  # all but `compute`, since the page lists them
      [preset, language, seed, run, sources, filter, label, sets, interview, drills, word2vec,
       conceptnet, classifiers, generator, systems, rankers, decoding, selection, metrics,
       {code.yaml: [report]}]
    deps:
      - metrics/${preset}/summary.json
      - metrics/${preset}/details.json
      - metrics/${preset}/card.json
      - metrics/${preset}/provenance.json
      - metrics/${preset}/scores
      - metrics/${preset}/curves
      - data/${preset}/sets
      - data/${preset}/scored
      - data/${preset}/replies
      - data/${preset}/measured
    outs:
      - metrics/${preset}/report.md: {cache: false}
      - metrics/${preset}/report.html
