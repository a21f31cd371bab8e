# Paper 1 at full size: PersonalDialog, LCCC-base and ERNIE. It wants a GPU.
preset: personaldialog
language: zh

run:
  systems: [bipersona, s2s, transformer, ttransfo, ttransfo_p, lconv, lconv_p, pwdwp, bpdg, bpdg_no_lm, bpdg_no_paf, bpdg_no_pret, bpdg_no_pemb, bpdg_add, bpdg_max]
  variants: [bpdg_alpha, bpdg_beta, bpdg_gamma, bpdg_no_cmim, bpdg_mean]

compute:
  threads: null
  pass_tokens: 32768

sources:
  origin: official
  files:
    train:
      path: personaldialog/hub/dialogues_train.jsonl.gz
      url: https://huggingface.co/datasets/silver/personal_dialog/resolve/main/dialogues_train.jsonl.gz
      sha256: 9af400265fda0e7adc9c11a04d343a1b6214a95f07b2911c61cb41f37740195e
      licence: Non-commercial research use, not to be passed on
      credit: PersonalDialog (Zheng et al. 2019)
    test:  # the paper's test sets are the hub's dev files
      path: personaldialog/hub/dev_random.jsonl.gz
      url: https://huggingface.co/datasets/silver/personal_dialog/resolve/main/dev_random.jsonl.gz
      sha256: 0bcbb157125a522c68a0a73d7cfe0e518c5a12c2870bee470543a726cdf48d7f
      licence: Non-commercial research use, not to be passed on
      credit: PersonalDialog (Zheng et al. 2019)
    test_biased:
      path: personaldialog/hub/dev_biased.jsonl.gz
      url: https://huggingface.co/datasets/silver/personal_dialog/resolve/main/dev_biased.jsonl.gz
      sha256: f911aa17eaf8fabc4a093b77949779498d0008480c18320e559eb4df9b97e43f
      licence: Non-commercial research use, not to be passed on
      credit: PersonalDialog (Zheng et al. 2019)
    judge_train:  # KvPI has no published checksum, so it is not downloaded
      path: kvpi/KvPI_train.txt
      obtain: download https://ai.tencent.com/ailab/nlp/dialogue/datasets/KvPI.zip and put that file of it there
      credit: KvPI (Song et al. 2020)
    judge_test:
      path: kvpi/KvPI_valid.txt
      obtain: download https://ai.tencent.com/ailab/nlp/dialogue/datasets/KvPI.zip and put that file of it there
      credit: KvPI (Song et al. 2020)

filter:
  dev_share: 0.025  # about 10,000 of 410,000

sets: {random: 2000, biased: 2000, whole: 10000, tuning: 1000, calibration: 3000}

interview: {cases: 360}

word2vec: {epochs: 5}

classifiers:
  persona:
    backbone: {name: nghuyong/ernie-1.0-base-zh, commit: null, shape: null}
    training: {epochs: 3, batch_size: 32, learning_rate: 0.00003, warmup_steps: 100, optimizer: adamw}
    max_examples: 10000
    folds: 5
  relevance:
    model: joint  # eq. 29
    backbone: {name: nghuyong/ernie-1.0-base-zh, commit: null, shape: null}
    training: {epochs: 1, batch_size: 32, learning_rate: 0.00003, warmup_steps: 100, optimizer: adamw}
    max_examples: 100000
    folds: 5
  judge:
    backbone: {name: nghuyong/ernie-1.0-base-zh, commit: null, shape: null}
    training: {epochs: 2, batch_size: 32, learning_rate: 0.00003, warmup_steps: 100, optimizer: adamw}
    max_examples: 100000
  tests: {persona: 1000, relevance: 2000, judge: 11000}

generator:
  backbone: {name: thu-coai/CDial-GPT_LCCC-base, commit: null, shape: null}
  memory: final
  lengths: {profile: 64, turn: 64, context: 380}
  training: {epochs: 30, batch_size: 64, learning_rate: 0.0001, warmup_steps: 2000, optimizer: adamw, schedule: noam, evaluations: 30, dropout: 0.1}

rankers:
  bipersona: {responsiveness: 0, grounding: 0, obedience: 0}  # only the matcher gives these

decoding:
  max_tokens: 32
  batch_size: 64

selection:
  cmim_weight: 0.3  # eq. 32 as printed
  length_penalty: 0.0
