# The settings of the pipeline; docs/settings.md explains them, and lists the optional ones.
# `bipersona use PRESET` writes this file anew.
preset: demo  # names the folders under data/, models/ and metrics/
language: en
seed: 0  # of the samples, Word2Vec and the classifiers

run:  # rows of `systems` below: those with a model, and variants that use one of those models
  systems: [bipersona, bpdg, mle, mle_ul_cn]
  variants: []
  seeds: [0]  # each system trains once with each

compute:  # no stage reruns when this changes
  device: auto
  threads: 1  # of each stage, so that the metrics are the same for any --jobs; null shares out the cores
  pass_tokens: 8192  # lower it to save memory
  processes: 1
  hosts: 1
  rendezvous: ''

sources:
  origin: demo  # demo, official or local
  demo: {train_dialogues: 2700, dev_dialogues: 200, test_dialogues: 400, judge_pairs: 6000}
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

sets: {random: 200, biased: 200, whole: 1000, tuning: 150, calibration: 500}  # replies in each

interview: {cases: 24, dev_cases: 0}  # of five questions each

drills: {dialogues: 600, facts: 4}  # for the systems with `drills: true`

word2vec: {neighbours: 5, min_similarity: 0.55, dimensions: 64, window: 2, min_count: 5, epochs: 15}

conceptnet: {min_antonym_weight: 1.0}

classifiers:
  persona:
    backbone: {name: scratch, commit: null, shape: {layers: 2, width: 64, heads: 4, vocabulary: 1200}}
    training: {epochs: 1, batch_size: 32, learning_rate: 0.004, warmup_steps: 20, optimizer: muon}
    max_examples: 6000
    folds: 0
  relevance:
    backbone: {name: scratch, commit: null, shape: {layers: 1, width: 64, heads: 2, vocabulary: 1200}}
    training: {epochs: 1, batch_size: 16, learning_rate: 0.002, warmup_steps: 20, optimizer: muon}
    max_examples: 8000
    folds: 0
  judge:
    backbone: {name: scratch, commit: null, shape: {layers: 2, width: 64, heads: 4, vocabulary: 1200}}
    training: {epochs: 5, batch_size: 32, learning_rate: 0.004, warmup_steps: 50, optimizer: muon}
    max_examples: 10000
    folds: 0
  tests: {persona: 1000, relevance: 300, judge: 2000}

generator:  # the same for every system
  backbone: {name: scratch, commit: null, shape: {layers: 1, width: 96, heads: 3, vocabulary: 1200}}
  memory: layer
  lengths: {profile: 112, turn: 48, context: 192}
  training: {epochs: 2, batch_size: 12, learning_rate: 0.009, warmup_steps: 20, optimizer: muon, schedule: linear}

systems:  # each is a generator and a ranker, which by default takes the likeliest candidate
  prompted:  # these three need a chat model as generator.backbone
    model: {kind: chat, train: false}
    greedy: true
  chat_sft:
    model: {kind: chat}
    greedy: true
  bipersona_chat:
    model: {kind: chat}
    drills: true
    greedy: true
  bipersona:  # ours
    model: {kind: branched, profiles: both, presence_weight: 0.1}
    ranker: bipersona
  bipersona_user: {generator: bipersona, ranker: bipersona, force: user}
  bipersona_robot: {generator: bipersona, ranker: bipersona, force: robot}
  bpdg:  # paper 1
    model: {kind: fused, profiles: both, fusion: presence, attribute_embeddings: true, lm_weight: 0.2, presence_weight: 0.5}
    ranker: cmim
  bpdg_alpha: {generator: bpdg, ranker: cmim, force: user}
  bpdg_beta: {generator: bpdg, ranker: cmim, force: robot}
  bpdg_gamma: {generator: bpdg, ranker: cmim, force: none}
  bpdg_no_cmim: {generator: bpdg, ranker: likelihood}
  mle:  # paper 2
    model: {kind: concatenated, profiles: robot}
  mle_ranked: {generator: mle, ranker: bipersona}
  mle_ul:
    model: {kind: concatenated, profiles: robot, unlikelihood_weight: 1.0}
    negatives: word2vec
  mle_ul_cn:
    model: {kind: concatenated, profiles: robot, unlikelihood_weight: 1.0}
    negatives: conceptnet
  s2s:  # paper 1's baselines
    model: {kind: recurrent, profiles: none}
  transformer:
    model: {kind: fused, profiles: none, fusion: average, separate_encoder: true, pretrained: false}
  ttransfo:
    model: {kind: concatenated, profiles: none, choice_weight: 0.5}
  ttransfo_p:
    model: {kind: concatenated, profiles: robot, choice_weight: 0.5}
  lconv:
    model: {kind: fused, profiles: none, fusion: average, lm_weight: 0.2}
  lconv_p:
    model: {kind: fused, profiles: robot, fusion: average, lm_weight: 0.2}
  pwdwp:
    model: {kind: fused, profiles: robot, fusion: presence, attribute_embeddings: true, lm_weight: 0.2, presence_weight: 0.5}
  bpdg_no_lm:  # paper 1's ablations and other fusions
    model: {kind: fused, profiles: both, fusion: presence, attribute_embeddings: true, presence_weight: 0.5}
    ranker: cmim
  bpdg_no_paf:
    model: {kind: fused, profiles: both, fusion: mean, attribute_embeddings: true, lm_weight: 0.2}
    ranker: cmim
  bpdg_mean: {generator: bpdg_no_paf, ranker: cmim}
  bpdg_no_pret:
    model: {kind: fused, profiles: both, fusion: presence, attribute_embeddings: true, lm_weight: 0.2, presence_weight: 0.5, pretrained: false}
    ranker: cmim
  bpdg_no_pemb:
    model: {kind: fused, profiles: both, fusion: presence, lm_weight: 0.2, presence_weight: 0.5}
    ranker: cmim
  bpdg_add:
    model: {kind: fused, profiles: both, fusion: add, attribute_embeddings: true, lm_weight: 0.2}
    ranker: cmim
  bpdg_max:
    model: {kind: fused, profiles: both, fusion: max, attribute_embeddings: true, lm_weight: 0.2}
    ranker: cmim

rankers:  # beside likelihood and cmim, which `selection` tunes
  bipersona:  # each signal's weight in points of F1; dev fits them by least squares
    likelihood: dev
    history_overlap: dev
    repetition: dev
    echo: -30
    responsiveness: 0.6
    grounding: 2.5
    reversals: -10
    obedience: 12

decoding:
  beams: 20
  groups: 4
  diversity: 1.0
  min_tokens: 1
  max_tokens: 24
  length_penalty: 1.0
  no_repeat_ngram: 0
  batch_size: 32

selection:  # for the rankers likelihood and cmim: a number, or dev for the best of the choices by F1 on dev
  cmim_weight: dev
  cmim_weight_choices: [-10.0, -3.0, -1.0, -0.3, -0.1, 0.0, 0.1, 0.3]
  length_penalty: dev
  length_penalty_choices: [0.0, 0.5, 1.0, 1.5, 2.0]

metrics:
  human_contradiction_rate: 0.04  # sets the judge's threshold, on dev
  resamples: 2000
