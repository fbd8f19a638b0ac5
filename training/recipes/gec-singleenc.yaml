# The GEC paper's SingleEnc, which has no sentence-level stage.
extends: gec-multienc-dec
model: {context: concat}
stages: {sentences: {skip: true}}
