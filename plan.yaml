# Written by the stage `check`. Commit it with dvc.lock.
bipersona:
  supplies:
    negatives: none
    drills: false
    replies: null
  decoding:
    beams: 20
    groups: 4
    diversity: 1.0
    min_tokens: 1
    max_tokens: 24
    length_penalty: 1.0
    no_repeat_ngram: 0
    batch_size: 32
  forced: []
  signals:
    relevance: true
    words: true
  choices:
    bipersona:
      search:
        force: null
        replies: null
      reranks: true
      weights:
        likelihood: dev
        history_overlap: dev
        repetition: dev
        echo: -30.0
        responsiveness: 0.6
        grounding: 2.5
        reversals: -10.0
        obedience: 12.0
bpdg:
  supplies:
    negatives: none
    drills: false
    replies: null
  decoding:
    beams: 20
    groups: 4
    diversity: 1.0
    min_tokens: 1
    max_tokens: 24
    length_penalty: 1.0
    no_repeat_ngram: 0
    batch_size: 32
  forced: []
  signals:
    relevance: true
    words: false
  choices:
    bpdg:
      search:
        force: null
        replies: null
      reranks: true
      weights: {}
mle:
  supplies:
    negatives: none
    drills: false
    replies: null
  decoding:
    beams: 20
    groups: 4
    diversity: 1.0
    min_tokens: 1
    max_tokens: 24
    length_penalty: 1.0
    no_repeat_ngram: 0
    batch_size: 32
  forced: []
  signals:
    relevance: false
    words: false
  choices:
    mle:
      search:
        force: null
        replies: null
      reranks: false
      weights: {}
mle_ul_cn:
  supplies:
    negatives: conceptnet
    drills: false
    replies: null
  decoding:
    beams: 20
    groups: 4
    diversity: 1.0
    min_tokens: 1
    max_tokens: 24
    length_penalty: 1.0
    no_repeat_ngram: 0
    batch_size: 32
  forced: []
  signals:
    relevance: false
    words: false
  choices:
    mle_ul_cn:
      search:
        force: null
        replies: null
      reranks: false
      weights: {}
