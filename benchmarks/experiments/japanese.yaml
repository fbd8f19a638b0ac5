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
  switches-longer:
    recipe: japanese-model.yaml
    start_from: switches
    set: &longer
      seed: 1
      stages.pretraining.skip: true
      stages.joint.tables: {essays-whole: 1, typos-sentence: 1, wiki-ci: 2}
      stages.joint.steps: 16000
      stages.joint.learning_rate: 0.002
      stages.joint.validation: {tables: [essays-whole, wiki-ci], every: 4000}
  switches+mapgn-longer:
    recipe: japanese-model.yaml
    start_from: switches+mapgn
    set: *longer
tests:
  revision: {table: essays-whole, metrics: [char-f, gleu, c-f1], tune_on: validation}
  ci: {table: wiki-ci, metrics: [c-f1, gleu], tune_on: validation, always_insert: また、}
