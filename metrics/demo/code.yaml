# Written by the stage `code`. Commit it with dvc.lock.
check: 479f355dd1f3f25f
fetch: 8b07afa37da4e433
filter: 20f596e8c98543f9
label: 6c07255beb0adfbf
sets: eda3bfbb2e5fc484
lengths: 43ab59ff7ea17757
card: f687807950d62592
word2vec: 9c8c73b3d1733101
conceptnet_import: 84847ebc8e864281
conceptnet: bc8dad3b5011c6c8
drills: 95146b9e27f0eed5
supplies: fac80c21e1aeade8
pairs: 6f9334a724c0eedd
persona: 331fc89ee2417f66
relevance: fb1c7101e700207a
judge: baccac02d08e10f6
classifier_tests: 311f116c6ff5bf73
finetune:
  bipersona: 15d6437f854f4399
  bpdg: 94cb718813ae35b5
  mle: ad38f5d481595bd7
  mle_ul_cn: ad38f5d481595bd7
candidates:
  bipersona: 8be41ac546de1512
  bpdg: c694e630b9ad7872
  mle: 114bdc10390c3414
  mle_ul_cn: 114bdc10390c3414
forced:
  bipersona: 852f8d7802c2a519
  bpdg: 2ebc42686752f5cb
  mle: 822f6ee7f3b04876
  mle_ul_cn: 822f6ee7f3b04876
score: 091ce2d1cd1e787a
select: 92ec8c0d33b94e6a
responder: ceec2a1051f9582e
measure: d4f7f4fe1425bc6f
measure_human: db541d5e8dcbeaa7
metrics: b14e7b21017e9bf0
report: 82af6f0ca8668302
