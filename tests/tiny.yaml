# The demo, reduced until a whole run costs little more than starting its stages.
run: {systems: [bipersona, bpdg, mle_ul_cn], variants: [bipersona_user]}
systems:
  bipersona_user: {replies: 10}
sources:
  demo: {train_dialogues: 160, dev_dialogues: 20, test_dialogues: 30, judge_pairs: 900}
sets: {random: 40, biased: 30, whole: 60, tuning: 12, calibration: 50}
interview: {cases: 4}
drills: {dialogues: 20}
word2vec: {epochs: 5, min_count: 3}
classifiers:
  persona:
    backbone: &small {shape: {layers: 1, width: 32, heads: 2, vocabulary: 600}}
    training: {epochs: 6, warmup_steps: 2}  # enough to beat chance, or its metric is withheld
    max_examples: 600
  relevance: {backbone: *small, training: {epochs: 1, warmup_steps: 2}, max_examples: 100}
  judge: {backbone: *small, training: {epochs: 3, warmup_steps: 2}}
  tests: {persona: 250, relevance: 20, judge: 180}
generator:
  backbone: *small
  training: {epochs: 3, batch_size: 8, learning_rate: 0.01, warmup_steps: 5}
decoding: {beams: 8, groups: 2, max_tokens: 12, batch_size: 8}
metrics: {resamples: 200}
