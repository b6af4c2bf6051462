params: {topics: 3, notes: notes.csv}

stages:
  read: {use: read.csv, path: $notes, text: note, id: number}
  tokenize: {use: prep.tokenize, language: english, stem: true, phrases: true}
  curate: {use: prep.curate, stopwords: english, min_documents: 2}
  cooccur: {use: cooccur.lowrank, weighting: tokens}
  rectify: {use: rectify.enn}
  factor: {use: factor.law}
  refine: {use: refine.em, iterations: 5}
  infer: {use: infer.em}
  score: {use: eval.coherence}

variants:
  lowrank: {}
  full:
    cooccur: {use: cooccur.full}
    rectify: {use: rectify.ap, iterations: 20}
    factor: {use: factor.aw, anchors: [[oven, garlic], keel]}

sweep:
  curate.words: [40]
