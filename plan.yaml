# Written by the stage `check`. Commit it with dvc.lock.
bipersona:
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
