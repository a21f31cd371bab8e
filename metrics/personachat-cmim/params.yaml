# The settings of the pipeline; docs/settings.md explains them, and lists the optional ones.
# `bipersona use PRESET` writes this file anew.
preset: personachat-cmim # names the folders under data/, models/ and metrics/
language: en
seed: 0  # of the samples, Word2Vec and the classifiers

run:  # rows of `systems` below: those with a model, and variants that use one of those models
  systems: [bpdg]
  variants: [bpdg_no_cmim]
  seeds: [0]  # each system trains once with each

compute:  # no stage reruns when this changes
  device: auto
  threads: 1  # of each stage, so that the metrics are the same for any --jobs; null shares out the cores
  pass_tokens: 4096  # lower it to save memory
  processes: 1
  hosts: 1
  rendezvous: ''

sources:
  origin: local # demo, official or local
  demo: {train_dialogues: 2700, dev_dialogues: 200, test_dialogues: 400, judge_pairs: 6000}
  files:
    train:
      path: personachat/train_both_original_no_cands.txt

      url: http://parl.ai/downloads/convai2/convai2_fix_723.tgz
      sha256: d0ae89defe2fd0b0a4221eaa642a457d7d40cef475f54798119c7f3b8dd9361d
      member: train_both_original_no_cands.txt
      licence: CC BY 4.0
      credit: ConvAI2 and PersonaChat (Zhang et al. 2018)
    test:
      path: personachat/valid_both_original_no_cands.txt
      url: http://parl.ai/downloads/convai2/convai2_fix_723.tgz
      sha256: d0ae89defe2fd0b0a4221eaa642a457d7d40cef475f54798119c7f3b8dd9361d
      member: valid_both_original_no_cands.txt
      licence: CC BY 4.0
      credit: ConvAI2 and PersonaChat (Zhang et al. 2018)
    judge_train:
      path: dnli/train.txt
      url: https://drive.usercontent.google.com/download?id=1WtbXCv3vPB5ql6w0FVDmAEMmWadbrCuG&export=download&confirm=t
      sha256: 1164b0d9a0a1a6006891a6d4435a6a813464bc9b1e2f1ec5ce28c47267ad5e42
      member: dialogue_nli/dialogue_nli_train.jsonl
      credit: Dialogue NLI (Welleck et al. 2019)
    judge_test:
      path: dnli/dev.txt
      url: https://drive.usercontent.google.com/download?id=1WtbXCv3vPB5ql6w0FVDmAEMmWadbrCuG&export=download&confirm=t
      sha256: 1164b0d9a0a1a6006891a6d4435a6a813464bc9b1e2f1ec5ce28c47267ad5e42
      member: dialogue_nli/dialogue_nli_dev.jsonl
      credit: Dialogue NLI (Welleck et al. 2019)
    judge_turns_train:
      path: decode/contradictions.jsonl.gz
      url: http://parl.ai/downloads/decode/decode_v0.1.zip
      sha256: 084aab98652a04ce4a78c1a63d91575f5ab416a0c474b962ca1f4508a56b7484
      member: decode_v0.1/train.jsonl
      credit: DECODE (Nie et al. 2021)
    judge_turns_test:
      path: decode/human-bot.jsonl.gz
      url: http://parl.ai/downloads/decode/decode_v0.1.zip
      sha256: 084aab98652a04ce4a78c1a63d91575f5ab416a0c474b962ca1f4508a56b7484
      member: decode_v0.1/human-bot.jsonl
      credit: DECODE (Nie et al. 2021)
    conceptnet:
      path: conceptnet/assertions-subset.csv.gz
      url: https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz
      sha256: accd65fe94038584295574ddc26e1500c1919c8c4532bf771811cafd0948af7e
      licence: CC BY-SA 4.0
      credit: ConceptNet 5 (Commonsense Computing Initiative)


filter:
  required: [sentences]
  profiles: both
  max_train_dialogues: 1355
  dev_share: 0.08
  test_share: 0.1
  skip_broken: false
  columns: {}

label:
  sentence_threshold: 4.0

sets: {random: 300, biased: 150, whole: 100, tuning: 50, calibration: 800}    # replies in each

word2vec: {neighbours: 5, min_similarity: 0.55, dimensions: 64, window: 2, min_count: 5, epochs: 30}

conceptnet: {min_antonym_weight: 1.0}

classifiers:
  persona:
    backbone: {name: sentence-transformers/all-MiniLM-L6-v2, commit: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41, shape: null}
    training: {epochs: 1, batch_size: 8, learning_rate: 0.0001, warmup_steps: 20, optimizer: adamw, precision: native}
    max_examples: 10000
    folds: 0
    lengths: {profile: 160, history: 1, reply: 160}
  relevance:
    backbone: {name: sentence-transformers/all-MiniLM-L6-v2, commit: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41, shape: null}
    training: {epochs: 1, batch_size: 16, learning_rate: 0.0001, warmup_steps: 10, optimizer: adamw, precision: native}
    max_examples: 3000
    folds: 0
    lengths: {history: 64, reply: 120}
    model: joint
  judge:
    backbone: {name: cross-encoder/nli-MiniLM2-L6-H768, commit: b95119ce93d3e065de6214e38cd4a97b0f2f2c6d, shape: null}
    training: {epochs: 1, batch_size: 32, learning_rate: 0.00005, warmup_steps: 20, optimizer: adamw, precision: native}
    max_examples: 24000
    folds: 0
    lengths: {reply: 160}
  tests: {persona: 500, relevance: 200, judge: 3158}

generator:  # the same for every system
  backbone: {name: distilbert/distilgpt2, commit: 2290a62682d06624634c1f46a6ad5be0f47f38aa, shape: null}
  memory: layer
  lengths: {profile: 96, turn: 64, context: 384}
  training: {epochs: 1, batch_size: 2, learning_rate: 0.0002, warmup_steps: 15, optimizer: adamw, schedule: linear, evaluations: 2, precision: native}

systems:  # each is a generator and a ranker
  bipersona:  # ours
    model: {kind: branched, profiles: both, presence_weight: 0.1}
    negatives: none
    ranker: bipersona
  bipersona_user: {generator: bipersona, ranker: bipersona, force: user, replies: 200}
  bipersona_robot: {generator: bipersona, ranker: bipersona, force: robot, replies: 200}
  bpdg:  # paper 1
    model: {kind: fused, profiles: both, fusion: presence, attribute_embeddings: true, lm_weight: 0.2, presence_weight: 0.5}
    negatives: none
    ranker: cmim
  bpdg_alpha: {generator: bpdg, ranker: cmim, force: user, replies: 200}
  bpdg_beta: {generator: bpdg, ranker: cmim, force: robot, replies: 200}
  bpdg_gamma: {generator: bpdg, ranker: cmim, force: none, replies: 200}
  bpdg_no_cmim: {generator: bpdg, ranker: likelihood}
  mle:  # paper 2
    model: {kind: concatenated, profiles: robot}
    negatives: none
    ranker: likelihood
  mle_ranked: {generator: mle, ranker: bipersona}
  mle_ul:
    model: {kind: concatenated, profiles: robot, unlikelihood_weight: 1.0}
    negatives: word2vec
    ranker: likelihood
  mle_ul_cn:
    model: {kind: concatenated, profiles: robot, unlikelihood_weight: 1.0}
    negatives: conceptnet
    ranker: likelihood
  s2s:  # paper 1's baselines
    model: {kind: recurrent, profiles: none}
    negatives: none
    ranker: likelihood
  transformer:
    model: {kind: fused, profiles: none, fusion: average, separate_encoder: true, pretrained: false}
    negatives: none
    ranker: likelihood
  ttransfo:
    model: {kind: concatenated, profiles: none, choice_weight: 0.5}
    negatives: none
    ranker: likelihood
  ttransfo_p:
    model: {kind: concatenated, profiles: robot, choice_weight: 0.5}
    negatives: none
    ranker: likelihood
  lconv:
    model: {kind: fused, profiles: none, fusion: average, lm_weight: 0.2}
    negatives: none
    ranker: likelihood
  lconv_p:
    model: {kind: fused, profiles: robot, fusion: average, lm_weight: 0.2}
    negatives: none
    ranker: likelihood
  pwdwp:
    model: {kind: fused, profiles: robot, fusion: presence, attribute_embeddings: true, lm_weight: 0.2, presence_weight: 0.5}
    negatives: none
    ranker: likelihood
  bpdg_no_lm:  # paper 1's ablations and other fusions
    model: {kind: fused, profiles: both, fusion: presence, attribute_embeddings: true, presence_weight: 0.5}
    negatives: none
    ranker: cmim
  bpdg_no_paf:
    model: {kind: fused, profiles: both, fusion: mean, attribute_embeddings: true, lm_weight: 0.2}
    negatives: none
    ranker: cmim
  bpdg_mean: {generator: bpdg_no_paf, ranker: cmim}
  bpdg_no_pret:
    model: {kind: fused, profiles: both, fusion: presence, attribute_embeddings: true, lm_weight: 0.2, presence_weight: 0.5, pretrained: false}
    negatives: none
    ranker: cmim
  bpdg_no_pemb:
    model: {kind: fused, profiles: both, fusion: presence, lm_weight: 0.2, presence_weight: 0.5}
    negatives: none
    ranker: cmim
  bpdg_add:
    model: {kind: fused, profiles: both, fusion: add, attribute_embeddings: true, lm_weight: 0.2}
    negatives: none
    ranker: cmim
  bpdg_max:
    model: {kind: fused, profiles: both, fusion: max, attribute_embeddings: true, lm_weight: 0.2}
    negatives: none
    ranker: cmim

rankers:  # beside likelihood and cmim, which `selection` tunes
  bipersona:  # each signal's weight in points of F1; dev fits them by least squares
    likelihood: 0
    history_overlap: dev
    repetition: dev
    echo: -30
    responsiveness: 0.6
    grounding: 2.5
    reversals: -10
    obedience: 12

    inventions: -2
    borrowings: -4
decoding:
  beams: 20
  groups: 4
  diversity: 1.0
  min_tokens: 1
  max_tokens: 24
  length_penalty: 1.0
  no_repeat_ngram: 3
  batch_size: 16

  precision: native
selection:  # for the rankers likelihood and cmim: a number, or dev for the best of the choices by F1 on dev
  cmim_weight: 0.3
  cmim_weight_choices: [-10.0, -3.0, -1.0, -0.3, -0.1, 0.0, 0.1, 0.3]
  length_penalty: 0.0
  length_penalty_choices: [0.0, 0.5, 1.0, 1.5, 2.0]

metrics:
  human_contradiction_rate: 0.1   # sets the judge's threshold, on dev
  resamples: 2000
