# The GEC paper's sentence-level Baseline: CLC, then the in-domain data.
extends: gec-multienc-dec
model: {context: none}
stages:
  sentences: {tables: [clc-sentence]}
  documents: {skip: true}
  fine-tuning:
    tables: [fce-sentence, wi-sentence, nucle-sentence]
    validation: {tables: [fce-sentence]}
