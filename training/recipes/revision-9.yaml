# System (9) of the revision paper's table 4: all three data sets.
extends: revision-11
model: {switches: false}
stages:
  pretraining: {skip: true}
