# Written by the stage `code`. Commit it with dvc.lock.
check: 03ee8c297ca75569
fetch: 4adc206836ab04db
filter: e100b04ef7da30a3
label: 12facc196c8c9f2c
sets: 9706aa9c022a7ab2
lengths: d962cf8b17b8dffe
card: 579133d152af32a6
word2vec: 20434dbfd4cf71e2
conceptnet_import: 796f70972d3c4a71
conceptnet: 90b36192d4d60670
negatives: d7f94fca4fc581bc
pairs: ed5f54f4de3a335a
persona: fa08d00abfaad9c8
relevance: 4391c3f441910e97
judge: 2f7427f6be4ede40
classifier_tests: 630fbac5ca22de17
finetune:
  bpdg: 65b8765e4f07d60b
candidates:
  bpdg: 9f3cc1edd788708c
forced:
  bpdg: 35bcb2519d2ba7c1
score: de5ad61cb2cb1698
select: 7df852a45343be9d
responder: 4b6703b92b83c5a7
measure: 20b3afa41910ae8f
measure_human: 32bb30b9b320afa6
metrics: 452fc498dfea0f18
report: 10496a90100617c2
