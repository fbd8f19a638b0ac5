# The GEC paper's table 1, on the corpus of english-corpus.yaml.
systems:
  sentences: {recipe: english-sentences.yaml, compare: false}
  baseline: {recipe: english-context.yaml, start_from: sentences}
  singleenc: {recipe: english-context.yaml, start_from: sentences, set: {model.context: concat}}
  multienc-enc: {recipe: english-context.yaml, start_from: sentences, set: {model.context: encoder}}
  multienc-dec: {recipe: english-context.yaml, start_from: sentences, set: {model.context: decoder}}
tests:
  wi-dev: {table: wi_dev-document, metrics: [errant]}
  conll14: {table: conll14-document, metrics: [errant]}
  context: {table: context_dev-document, metrics: [errant], rows: 1200}
