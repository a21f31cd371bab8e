# Every setting of the pipeline; docs/settings.md explains them.
# `bipersona use PRESET` writes this file anew.
preset: demo  # names the folders under data/, models/ and metrics/
language: en
seed: 0  # of the samples, Word2Vec and the classifiers

run:
  systems: [bpdg, mle, mle_ul, mle_ul_cn]  # rows of `systems` below
  seeds: [0]  # each system trains once with each

compute:  # no stage reruns when this changes
  device: auto
  processes: 1
  hosts: 1
  rendezvous: ''

sources:
  origin: demo  # demo, official or local
  demo: {train_dialogues: 3000, dev_dialogues: 200, test_dialogues: 400, judge_pairs: 6000}
  files: {}

filter:
  required: [gender, area, interests]
  max_train_dialogues: null
  dev_share: 0.05
  test_share: 0.05

label:
  sentence_threshold: 4.0

sets: {random: 300, biased: 300, tuning: 150, calibration: 1000}  # replies in each

word2vec: {neighbours: 5, min_similarity: 0.5, dimensions: 64, window: 2, min_count: 5, epochs: 20}

conceptnet: {min_antonym_weight: 1.0}

classifiers:
  persona:
    backbone: {name: scratch, commit: null, shape: {layers: 2, width: 64, heads: 4, vocabulary: 1200}}
    training: {epochs: 2, batch_size: 32, learning_rate: 0.003, warmup_steps: 20}
    max_examples: 10000
    folds: 0
  relevance:
    backbone: {name: scratch, commit: null, shape: {layers: 2, width: 64, heads: 4, vocabulary: 1200}}
    training: {epochs: 1, batch_size: 16, learning_rate: 0.003, warmup_steps: 30}
    max_examples: 12000
    folds: 0
  judge:
    backbone: {name: scratch, commit: null, shape: {layers: 2, width: 64, heads: 4, vocabulary: 1200}}
    training: {epochs: 5, batch_size: 32, learning_rate: 0.002, warmup_steps: 50}
    max_examples: 10000
    folds: 0
  tests: {persona: 1000, relevance: 300, judge: 2000}

generator:  # the same for every system
  backbone: {name: scratch, commit: null, shape: {layers: 2, width: 96, heads: 4, vocabulary: 1200}}
  lengths: {profile: 48, turn: 32, context: 192}
  training: {epochs: 3, batch_size: 16, learning_rate: 0.003, warmup_steps: 40, schedule: linear}

systems:
  bpdg:
    model: {fusion: true, attribute_embeddings: true, lm_weight: 0.2, presence_weight: 0.5}
    negatives: none
    cmim: true
    variants: {}
  mle:
    model: {fusion: false}
    negatives: none
    cmim: false
    variants: {}
  mle_ul:
    model: {fusion: false, unlikelihood_weight: 1.0}
    negatives: word2vec
    cmim: false
    variants: {}
  mle_ul_cn:
    model: {fusion: false, unlikelihood_weight: 1.0}
    negatives: conceptnet
    cmim: false
    variants: {}

decoding:
  beams: 20
  groups: 4
  diversity: 1.0
  min_tokens: 1
  max_tokens: 24
  length_penalty: 1.0
  no_repeat_ngram: 0
  batch_size: 32

selection:  # a number, or dev for the best of the choices by F1 on dev
  cmim_weight: dev
  cmim_weight_choices: [-1.0, -0.3, -0.1, 0.0, 0.1, 0.3]
  length_penalty: dev
  length_penalty_choices: [0.0, 0.5, 1.0]

metrics:
  human_contradiction_rate: 0.04  # sets the judge's threshold, on dev
  resamples: 2000
