# System (1) of the revision paper's table 4: the matched data alone.
extends: revision-11
model: {switches: false}
stages:
  pretraining: {skip: true}
  joint: {tables: [essays-whole]}
