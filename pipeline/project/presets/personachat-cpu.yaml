# Real PersonaChat, at a size for two CPU cores.
preset: personachat-cpu

sources:
  origin: official
  files:
    train:
      path: personachat/train_both_original_no_cands.txt
      url: http://parl.ai/downloads/convai2/convai2_fix_723.tgz
      sha256: d0ae89defe2fd0b0a4221eaa642a457d7d40cef475f54798119c7f3b8dd9361d
      member: train_both_original_no_cands.txt
    test:
      path: personachat/valid_both_original_no_cands.txt
      url: http://parl.ai/downloads/convai2/convai2_fix_723.tgz
      sha256: d0ae89defe2fd0b0a4221eaa642a457d7d40cef475f54798119c7f3b8dd9361d
      member: valid_both_original_no_cands.txt
    judge_train:
      path: dnli/train.txt
      url: https://drive.usercontent.google.com/download?id=1WtbXCv3vPB5ql6w0FVDmAEMmWadbrCuG&export=download&confirm=t
      sha256: 1164b0d9a0a1a6006891a6d4435a6a813464bc9b1e2f1ec5ce28c47267ad5e42
      member: dialogue_nli/dialogue_nli_train.jsonl
    judge_test:
      path: dnli/dev.txt
      url: https://drive.usercontent.google.com/download?id=1WtbXCv3vPB5ql6w0FVDmAEMmWadbrCuG&export=download&confirm=t
      sha256: 1164b0d9a0a1a6006891a6d4435a6a813464bc9b1e2f1ec5ce28c47267ad5e42
      member: dialogue_nli/dialogue_nli_dev.jsonl
    conceptnet:
      path: conceptnet/assertions-subset.csv.gz
      url: https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz
      sha256: accd65fe94038584295574ddc26e1500c1919c8c4532bf771811cafd0948af7e

filter:
  required: [sentences]
  max_train_dialogues: 1355
  dev_share: 0.08

sets: {random: 300, biased: 300, tuning: 150, calibration: 500}

classifiers:
  persona:
    backbone: {name: sentence-transformers/all-MiniLM-L6-v2, commit: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41, shape: null}
    training: {epochs: 2, batch_size: 8, learning_rate: 0.0001, warmup_steps: 20}
  relevance:
    backbone: {name: sentence-transformers/all-MiniLM-L6-v2, commit: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41, shape: null}
    training: {epochs: 1, batch_size: 8, learning_rate: 0.0001, warmup_steps: 20}
    max_examples: 2000
  judge:
    backbone: {name: cross-encoder/nli-MiniLM2-L6-H768, commit: b95119ce93d3e065de6214e38cd4a97b0f2f2c6d, shape: null}
    training: {epochs: 1, batch_size: 32, learning_rate: 0.00005, warmup_steps: 20}
    max_examples: 8307
  tests: {persona: 1000, relevance: 300, judge: 3158}

generator:
  backbone: {name: distilbert/distilgpt2, commit: 2290a62682d06624634c1f46a6ad5be0f47f38aa, shape: null}
  lengths: {profile: 96, turn: 64, context: 384}
  training: {epochs: 1, batch_size: 2, learning_rate: 0.0002, warmup_steps: 15, evaluations: 2}

decoding:
  max_tokens: 24
  no_repeat_ngram: 3
  batch_size: 16
