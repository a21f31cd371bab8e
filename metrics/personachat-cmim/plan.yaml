# Written by the stage `check`. Commit it with dvc.lock.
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
    bpdg_no_cmim:
      search:
        force: null
        replies: null
      reranks: false
      weights: {}
