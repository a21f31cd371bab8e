# Your own Chinese dialogues: `bipersona run own-zh --data PATH`, which fills in the files.
based_on: own
preset: own-zh
language: zh

classifiers:
  persona:
    backbone: {name: google-bert/bert-base-chinese, commit: 8f23c25b06e129b6c986331a13d8d025a92cf0ea}
    training: {learning_rate: 0.00004}
  relevance:
    backbone: {name: google-bert/bert-base-chinese, commit: 8f23c25b06e129b6c986331a13d8d025a92cf0ea}
    training: {learning_rate: 0.00004}
  judge:
    backbone: {name: google-bert/bert-base-chinese, commit: 8f23c25b06e129b6c986331a13d8d025a92cf0ea}
    training: {learning_rate: 0.00004}

generator:
  backbone: {name: Qwen/Qwen2.5-0.5B-Instruct, commit: null}
