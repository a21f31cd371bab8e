# The settings of the pipeline; docs/settings.md explains them, and lists the optional ones.
# `bipersona use PRESET` writes this file anew.
preset: demo  # names the folders under data/, models/ and metrics/
language: en
seed: 0  # of the samples, Word2Vec and the classifiers

run:
  systems:                                            # rows of `systems` below
  - bipersona
  - bpdg
  - mle_ul_cn
  - s2s
  - transformer
  - ttransfo_p
  seeds: [0]  # each system trains once with each

compute:  # no stage reruns when this changes
  device: auto
  processes: 1
  hosts: 1
  rendezvous: ''

sources:
  origin: demo  # demo, official or local
  demo: {train_dialogues: 160, dev_dialogues: 20, test_dialogues: 30, judge_pairs: 300}
  files: {}

filter:
  required: [gender, area, interests]
  profiles: both
  max_train_dialogues: null
  dev_share: 0.05
  test_share: 0.05
  skip_broken: false
  columns: {}

label:
  sentence_threshold: 4.0

sets: {random: 40, biased: 30, whole: 60, tuning: 12, calibration: 50}          # replies in each

word2vec: {neighbours: 5, min_similarity: 0.55, dimensions: 64, window: 2, min_count: 3, epochs: 5}

conceptnet: {min_antonym_weight: 1.0}

classifiers:
  persona:
    backbone: {name: scratch, commit: null, shape: {layers: 1, width: 16, heads: 2, vocabulary: 400}}
    training: {epochs: 1, batch_size: 32, learning_rate: 0.004, warmup_steps: 2, optimizer: muon}
    max_examples: 200
    folds: 0
  relevance:
    backbone: {name: scratch, commit: null, shape: {layers: 1, width: 16, heads: 2, vocabulary: 400}}
    training: {epochs: 1, batch_size: 16, learning_rate: 0.002, warmup_steps: 2, optimizer: muon}
    max_examples: 100
    folds: 0
  judge:
    backbone: {name: scratch, commit: null, shape: {layers: 1, width: 16, heads: 2, vocabulary: 400}}
    training: {epochs: 1, batch_size: 32, learning_rate: 0.004, warmup_steps: 2, optimizer: muon}
    max_examples: 10000
    folds: 0
  tests: {persona: 50, relevance: 20, judge: 60}

generator:  # the same for every system
  backbone: {name: scratch, commit: null, shape: {layers: 1, width: 16, heads: 2, vocabulary: 400}}
  memory: layer
  lengths: {profile: 48, turn: 32, context: 192}
  training: {epochs: 3, batch_size: 8, learning_rate: 0.01, warmup_steps: 5, optimizer: muon, schedule: linear}

systems:
  bipersona:  # ours
    model: {kind: branched, profiles: both, presence_weight: 0.1}
    negatives: none
    cmim: true
    weights:  # in points of F1; dev fits them by least squares
      likelihood: dev
      history_overlap: dev
      repetition: dev
      echo: -30
      responsiveness: 0.6
      grounding: 2.5
      reversals: -10
      obedience: 12
    variants:
      bipersona_user: {run: true, force: user, replies: 10}
      bipersona_robot: {run: false, force: robot}
  bpdg:  # paper 1
    model: {kind: fused, profiles: both, fusion: presence, attribute_embeddings: true, lm_weight: 0.2, presence_weight: 0.5}
    negatives: none
    cmim: true
    variants:
      bpdg_alpha: {run: true, force: user}
      bpdg_beta: {run: false, force: robot}
      bpdg_gamma: {run: false, force: none}
      bpdg_no_cmim: {run: true, cmim: false}
  mle:  # paper 2
    model: {kind: concatenated, profiles: robot}
    negatives: none
    cmim: false
    variants: {}
  mle_ul:
    model: {kind: concatenated, profiles: robot, unlikelihood_weight: 1.0}
    negatives: word2vec
    cmim: false
    variants: {}
  mle_ul_cn:
    model: {kind: concatenated, profiles: robot, unlikelihood_weight: 1.0}
    negatives: conceptnet
    cmim: false
    variants: {}
  s2s:  # paper 1's baselines
    model: {kind: recurrent, profiles: none}
    negatives: none
    cmim: false
    variants: {}
  transformer:
    model: {kind: fused, profiles: none, fusion: average, separate_encoder: true, pretrained: false}
    negatives: none
    cmim: false
    variants: {}
  ttransfo:
    model: {kind: concatenated, profiles: none, choice_weight: 0.5}
    negatives: none
    cmim: false
    variants: {}
  ttransfo_p:
    model: {kind: concatenated, profiles: robot, choice_weight: 0.5}
    negatives: none
    cmim: false
    variants: {}
  lconv:
    model: {kind: fused, profiles: none, fusion: average, lm_weight: 0.2}
    negatives: none
    cmim: false
    variants: {}
  lconv_p:
    model: {kind: fused, profiles: robot, fusion: average, lm_weight: 0.2}
    negatives: none
    cmim: false
    variants: {}
  pwdwp:
    model: {kind: fused, profiles: robot, fusion: presence, attribute_embeddings: true, lm_weight: 0.2, presence_weight: 0.5}
    negatives: none
    cmim: false
    variants: {}
  bpdg_no_lm:  # paper 1's ablations and other fusions
    model: {kind: fused, profiles: both, fusion: presence, attribute_embeddings: true, presence_weight: 0.5}
    negatives: none
    cmim: true
    variants: {}
  bpdg_no_paf:
    model: {kind: fused, profiles: both, fusion: mean, attribute_embeddings: true, lm_weight: 0.2}
    negatives: none
    cmim: true
    variants:
      bpdg_mean: {run: false}
  bpdg_no_pret:
    model: {kind: fused, profiles: both, fusion: presence, attribute_embeddings: true, lm_weight: 0.2, presence_weight: 0.5, pretrained: false}
    negatives: none
    cmim: true
    variants: {}
  bpdg_no_pemb:
    model: {kind: fused, profiles: both, fusion: presence, lm_weight: 0.2, presence_weight: 0.5}
    negatives: none
    cmim: true
    variants: {}
  bpdg_add:
    model: {kind: fused, profiles: both, fusion: add, attribute_embeddings: true, lm_weight: 0.2}
    negatives: none
    cmim: true
    variants: {}
  bpdg_max:
    model: {kind: fused, profiles: both, fusion: max, attribute_embeddings: true, lm_weight: 0.2}
    negatives: none
    cmim: true
    variants: {}

decoding:
  beams: 8
  groups: 2
  diversity: 1.0
  min_tokens: 1
  max_tokens: 12
  length_penalty: 1.0
  no_repeat_ngram: 0
  batch_size: 8

selection:  # for systems without weights: a number, or dev for the best of the choices by F1 on dev
  cmim_weight: dev
  cmim_weight_choices: [-10.0, -3.0, -1.0, -0.3, -0.1, 0.0, 0.1, 0.3]
  length_penalty: dev
  length_penalty_choices: [0.0, 0.5, 1.0, 1.5, 2.0]

metrics:
  human_contradiction_rate: 0.04  # sets the judge's threshold, on dev
  resamples: 200
