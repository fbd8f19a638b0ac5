# Table 2 of the GEC paper: MultiEnc-dec after each stage, and without the first. Its "no fine-tuning" is `training`.
systems:
  pre-training:
    recipe: gec-multienc-dec
    set: {model.context: none, stages.documents.skip: true, stages.fine-tuning.skip: true}
  training:
    recipe: gec-multienc-dec
    start_from: pre-training
    set: {stages.sentences.skip: true, stages.fine-tuning.skip: true}
  fine-tuning:
    recipe: gec-multienc-dec
    start_from: training
    set: {stages.sentences.skip: true, stages.documents.skip: true}
  no-pre-training:
    recipe: gec-multienc-dec
    set: {stages.sentences.skip: true}
tests:
  bea-dev: {table: wi-document, metrics: [errant], beam: 12}
