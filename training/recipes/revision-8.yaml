# System (8) of the revision paper's table 4: matched data and conjunctions, with switches.
extends: revision-11
stages:
  pretraining: {skip: true}
  joint: {tables: [essays-whole, wiki-ci]}
