# Real Chinese through every stage: ECDT 2019 as the test, and a judge trained on KvPI.
# The generators train on the synthetic corpus, so their figures say nothing about them.
based_on: demo-zh
preset: ecdt

run:
  systems: [bipersona, bpdg]

compute:
  threads: null

sources:
  files:
    test:
      path: personaldialog/ecdt/test_data_random.json
      licence: Non-commercial research use, not to be passed on
      credit: PersonalDialog, ECDT 2019 (Zheng et al. 2019)
    test_biased:
      path: personaldialog/ecdt/test_data_biased.json
      licence: Non-commercial research use, not to be passed on
      credit: PersonalDialog, ECDT 2019 (Zheng et al. 2019)
    judge_train: {path: kvpi/KvPI_valid.txt, credit: KvPI (Song et al. 2020)}

sets: {random: 300, biased: 300, calibration: 200}

classifiers:
  judge:
    backbone: {name: google-bert/bert-base-chinese, commit: 8f23c25b06e129b6c986331a13d8d025a92cf0ea, shape: null}
    training: {epochs: 1, batch_size: 16, learning_rate: 0.00004, warmup_steps: 20, optimizer: adamw, evaluations: 2}
    max_examples: 4000
  tests: {judge: 1000}

generator:
  lengths: {profile: 96, turn: 64, context: 256}
