# Paper 1's own contrast, CMIM at 0.3 against none, on real PersonaChat and one CPU core.
based_on: personachat-cpu
preset: personachat-cmim

run:
  systems: [bpdg]
  variants: [bpdg_no_cmim]

compute:
  threads: 1

sets: {random: 300, biased: 150, whole: 100, tuning: 50}

classifiers:
  persona:
    training: {epochs: 1}
  relevance:
    model: joint  # eq. 29
    training: {epochs: 1, batch_size: 16}
    max_examples: 3000
    lengths: {history: 64}
  tests: {persona: 500, relevance: 200}

selection:  # eq. 32 as printed
  cmim_weight: 0.3
  length_penalty: 0.0
