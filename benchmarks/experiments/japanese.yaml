# Systems 1, 9, 10 and 11 of the revision paper's table 4, on the corpus of japanese-corpus.yaml.
systems:
  matched:
    recipe: japanese-model.yaml
    set: {stages.pretraining.skip: true, model.switches: false, stages.joint.tables: [essays-whole]}
  joint:
    recipe: japanese-model.yaml
    set: {stages.pretraining.skip: true, model.switches: false}
  switches:
    recipe: japanese-model.yaml
    set: {stages.pretraining.skip: true}
  switches+mapgn:
    recipe: japanese-model.yaml
tests:
  revision: {table: essays-whole, metrics: [char-f, gleu, c-f1], tune_on: validation}
  ci: {table: wiki-ci, metrics: [c-f1, gleu], tune_on: validation, always_insert: また、}
