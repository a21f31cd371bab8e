# Written by the stage `code`. Commit it with dvc.lock.
check: d2eba774d4e28909
fetch: 35b78bdc242e8729
filter: 41ebe1d1158fefd2
label: 3a8ab8104db8da15
sets: 050168dbefce98cd
lengths: 4c86b0fec4f10347
card: 653f9462d3bd6d78
word2vec: d629b76f598efc78
conceptnet_import: 828d938c9e30a873
conceptnet: 367dfed27c4fd35b
negatives: 8b78f53df1163a87
pairs: 33cea03ff49a0f16
persona: 9e5233d729f793b7
relevance: 9f79055742dd937c
judge: bce524fdc6e827f8
classifier_tests: 4bc40dd7ab3dcff3
finetune:
  bipersona: ed8a0a93ea203251
  bpdg: 09ba9fffa611ee43
  mle: 64984900db14f352
  mle_ul_cn: 64984900db14f352
candidates:
  bipersona: 1fad3c8852fa706e
  bpdg: d96dfa74f35416c9
  mle: d6cd0d21df9cd373
  mle_ul_cn: d6cd0d21df9cd373
forced:
  bipersona: 3a4b153caef7be11
  bpdg: 55d7c61a10148cda
  mle: 5a07bbf07a762fcb
  mle_ul_cn: 5a07bbf07a762fcb
score: ed36595ea325e0c8
select: 23126abd2bc1ef54
responder: 80aaef04df5fe30d
measure: bf3790131dd148fc
measure_human: c54274c627ca0eac
metrics: e5120160a6cd14a8
report: eb6046e01dcd912e
