# Written by kedge 0.1.0. Running this file repeats the experiment.

params:
  topics: 3
  seed: 0

runs:
  - variant: lowrank
    at: {curate.words: 40}
    stages:
      read:
        use: read.csv
        path: /release/notes.csv
        text: [note]
        id: number
        separator: auto
        quote: auto
        header: auto
        skip: 0
        encoding: auto
      tokenize:
        use: prep.tokenize
        in: {text: read}
        language: english
        stem: true
        min_length: 2
        max_length: 50
        chunk: 0
        phrases: true
        min_phrase_count: 10
        numbers: false
        urls: false
        strip_markup: true
      curate:
        use: prep.curate
        in: {corpus: tokenize}
        words: 40
        stopwords: english
        extra_stopwords: none
        min_documents: 2
        score: tfidf
        min_words: 3
        min_tokens: 5
      cooccur:
        use: cooccur.lowrank
        in: {corpus: curate}
        topics: $topics
        weighting: tokens
        passes: 10
        tolerance: 1.0e-05
        seed: $seed
      rectify:
        use: rectify.enn
        in: {matrix: cooccur}
        topics: $topics
        solver: accelerated
        iterations: auto
        tolerance: 0
        watch: auto
        epsilon: auto
      factor:
        use: factor.law
        in: {lowrank: rectify}
        topics: $topics
        anchors: null
        min_documents: 0
      refine:
        use: refine.em
        in: {model: factor, corpus: curate}
        iterations: 5
        alpha: 0.1
        beta: 0.03
        coherence: 0
      infer:
        use: infer.em
        in: {model: refine, corpus: curate}
        iterations: 30
        alpha: 0.1
      score:
        use: eval.coherence
        in: {model: refine, corpus: curate}
    output: refine
  - variant: full
    at: {curate.words: 40}
    stages:
      read:
        use: read.csv
        path: /release/notes.csv
        text: [note]
        id: number
        separator: auto
        quote: auto
        header: auto
        skip: 0
        encoding: auto
      tokenize:
        use: prep.tokenize
        in: {text: read}
        language: english
        stem: true
        min_length: 2
        max_length: 50
        chunk: 0
        phrases: true
        min_phrase_count: 10
        numbers: false
        urls: false
        strip_markup: true
      curate:
        use: prep.curate
        in: {corpus: tokenize}
        words: 40
        stopwords: english
        extra_stopwords: none
        min_documents: 2
        score: tfidf
        min_words: 3
        min_tokens: 5
      cooccur:
        use: cooccur.full
        in: {corpus: curate}
        weighting: documents
      rectify:
        use: rectify.ap
        in: {full: cooccur}
        topics: $topics
        iterations: 20
        tolerance: 0
      factor:
        use: factor.aw
        in: {full: rectify}
        topics: $topics
        anchors: [[oven, garlic], [keel]]
        min_documents: 0
        projection: 0
        seed: $seed
      refine:
        use: refine.em
        in: {model: factor, corpus: curate}
        iterations: 5
        alpha: 0.1
        beta: 0.03
        coherence: 0
      infer:
        use: infer.em
        in: {model: refine, corpus: curate}
        iterations: 30
        alpha: 0.1
      score:
        use: eval.coherence
        in: {model: refine, corpus: curate}
    output: refine

inputs:
  /release/notes.csv: "xxh128:d6c2a78da79ee84a92b4e0ca0aba92ab"
