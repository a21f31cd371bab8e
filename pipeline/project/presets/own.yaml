# Your own English dialogues: `bipersona run own --data PATH`, which fills in the files.
preset: own

run:
  systems: [prompted, chat_sft, bipersona_chat]

compute:
  threads: null
  pass_tokens: 4096

sources:
  origin: local
  files:
    train:
      path: train.jsonl

filter:
  required: []
  dev_share: 0.1
  test_share: 0.1

sets: {random: 300, biased: 300, whole: 10000, calibration: 1000}

interview: {cases: 72}

word2vec: {epochs: 30}

classifiers:
  persona:
    backbone: {name: sentence-transformers/all-MiniLM-L6-v2, commit: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41, shape: null}
    training: {epochs: 2, batch_size: 8, learning_rate: 0.0001, warmup_steps: 20, optimizer: adamw, precision: native}
    max_examples: 10000
    lengths: {profile: 160, history: 1, reply: 160}
  relevance:
    backbone: {name: sentence-transformers/all-MiniLM-L6-v2, commit: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41, shape: null}
    training: {epochs: 2, batch_size: 4, learning_rate: 0.0001, warmup_steps: 10, optimizer: adamw, precision: native}
    max_examples: 20000
    lengths: {history: 192, reply: 120}
  judge:
    backbone: {name: cross-encoder/nli-MiniLM2-L6-H768, commit: b95119ce93d3e065de6214e38cd4a97b0f2f2c6d, shape: null}
    training: {epochs: 1, batch_size: 32, learning_rate: 0.00005, warmup_steps: 20, optimizer: adamw, precision: native}
    lengths: {reply: 160}

generator:
  backbone: {name: HuggingFaceTB/SmolLM2-360M-Instruct, commit: a10cc1512eabd3dde888204e902eca88bddb4951, shape: null}
  lengths: {profile: auto, turn: auto, context: auto}
  training: {epochs: 1, batch_size: 2, learning_rate: 0.0002, warmup_steps: 15, optimizer: adamw, evaluations: 2, precision: native}

rankers:
  bipersona: {inventions: -2, borrowings: -4}

decoding:
  max_tokens: auto
  no_repeat_ngram: 3
  batch_size: 16
  precision: native
