# Real PersonaChat, at a size for two CPU cores.
based_on: own
preset: personachat-cpu

run:
  systems: [bipersona, bpdg, pwdwp, mle, mle_ul, mle_ul_cn]
  variants: [bipersona_user, bipersona_robot, bpdg_alpha, bpdg_beta, bpdg_gamma, bpdg_no_cmim, mle_ranked]

sources:
  origin: official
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
  max_train_dialogues: 1355
  dev_share: 0.08

sets: {random: 1000, biased: 500, tuning: 400, calibration: 800}

interview: {cases: 144}

drills: {dialogues: 1200}

classifiers:
  judge:
    max_examples: 24000
  tests: {relevance: 1000, judge: 3158}

systems:
  bipersona_user: {replies: 200}
  bipersona_robot: {replies: 200}
  bpdg_alpha: {replies: 200}
  bpdg_beta: {replies: 200}
  bpdg_gamma: {replies: 200}

rankers:
  bipersona: {likelihood: 0}  # it adds nothing on this corpus

generator:
  backbone: {name: distilbert/distilgpt2, commit: 2290a62682d06624634c1f46a6ad5be0f47f38aa}
  lengths: {profile: 96, turn: 64, context: 384}

decoding:
  max_tokens: 24

metrics:
  human_contradiction_rate: 0.1  # for a judge that has learnt from DECODE: see docs/judge.md
