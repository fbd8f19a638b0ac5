# Conjunction insertion alone, on the corpus of connectives-corpus.yaml.
systems:
  subwords: {recipe: connectives-model.yaml}
tests:
  ci: {table: wiki-ci, metrics: [c-f1], tune_on: validation, always_insert: また、}
