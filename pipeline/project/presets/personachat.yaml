# Paper 2 at full size on GPT-2, with bipersona and BPDG beside it. It wants a GPU.
based_on: personachat-cpu
preset: personachat

compute:
  pass_tokens: 32768

filter:
  max_train_dialogues: 8939  # the rest of the file repeats these with the speakers swapped
  dev_share: 0.05

sets: {random: 7801, biased: 2000, tuning: 1000, calibration: 3000}

interview: {cases: 360}

classifiers:
  persona:
    backbone: {name: FacebookAI/roberta-base, commit: e2da8e2f811d1448a5b465c236feacd80ffbac7b}
    training: {epochs: 3, batch_size: 16, learning_rate: 0.00003, warmup_steps: 100}
  relevance:
    backbone: {name: FacebookAI/roberta-base, commit: e2da8e2f811d1448a5b465c236feacd80ffbac7b}
    training: {epochs: 3, batch_size: 8, learning_rate: 0.00003, warmup_steps: 100}
    max_examples: 130000
  judge:
    training: {batch_size: 64, warmup_steps: 300}
    max_examples: 120000
  tests: {persona: 5000, relevance: 2000, judge: 16500}

generator:
  backbone: {name: openai-community/gpt2, commit: 607a30d783dfa663caf39e06633721c8d4cfcd7e}
  training: {epochs: 4, batch_size: 8, learning_rate: 0.0001, warmup_steps: 200, evaluations: 12, dropout: 0.1}

decoding:
  max_tokens: 32
  batch_size: 64
  precision: float32
