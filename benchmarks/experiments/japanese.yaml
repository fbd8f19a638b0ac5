# Systems 1, 9, 10 and 11 of the revision paper's table 4, and two continuations, on the corpus of japanese-corpus.yaml.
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
    set:
      seed: 1
      stages.pretraining.skip: true
      stages.joint.tables: {essays-whole: 1, typos-sentence: 1, wiki-ci: 2}
      stages.joint.steps: 16000
      stages.joint.learning_rate: 0.002
      stages.joint.validation: {tables: [essays-whole, wiki-ci], every: 4000}
  ci-last:
    recipe: japanese-model.yaml
    start_from: switches-longer
    compare: false
    set:
      seed: 2
      stages.pretraining.skip: true
      stages.joint.tables: [wiki-ci]
      stages.joint.steps: 6000
      stages.joint.learning_rate: 0.002
      stages.joint.edit_weight: 1
      stages.joint.validation: {tables: [wiki-ci], every: 2000}
tests:
  revision: {table: essays-whole, metrics: [char-f, gleu, c-f1], tune_on: validation}
  ci:
    table: wiki-ci
    systems: [matched, joint, switches, switches+mapgn, switches-longer, ci-last]
    metrics: [c-f1]
    tune_on: validation
    always_insert: また、
