# Figure 2 of the GEC paper, from one sentence-level model. The corpus must hold three sentences of context:
#   redraft build gec --out corpus --set 'sources.*.views.document.context=3'
systems:
  sentences:
    recipe: gec-multienc-dec
    set: {model.context: none, stages.documents.skip: true, stages.fine-tuning.skip: true}
    compare: false
  context-0: &system {recipe: gec-multienc-dec, start_from: sentences, set: {stages.sentences.skip: true, model.context: none}}
  context-1: {<<: *system, set: {stages.sentences.skip: true, model.context_sentences: 1}}
  context-2: {<<: *system, set: {stages.sentences.skip: true, model.context_sentences: 2}}
  context-3: {<<: *system, set: {stages.sentences.skip: true, model.context_sentences: 3}}
tests:
  bea-dev: &test {table: wi-document, metrics: [errant], beam: 12}
  fce-test: {<<: *test, table: fce-document}
  conll-2014: {<<: *test, table: conll14-document}
