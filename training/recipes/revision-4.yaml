# System (4) of the revision paper's table 4: conjunction insertion alone.
extends: revision-11
model: {switches: false}
stages:
  pretraining: {skip: true}
  joint: {tables: [wiki-ci], validation: {tables: [wiki-ci]}}
