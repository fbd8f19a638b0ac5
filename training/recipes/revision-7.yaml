# System (7) of the revision paper's table 4: matched data and conjunctions.
extends: revision-11
model: {switches: false}
stages:
  pretraining: {skip: true}
  joint: {tables: [essays-whole, wiki-ci]}
