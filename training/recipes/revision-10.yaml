# System (10) of the revision paper's table 4: all three data sets, with switches.
extends: revision-11
stages:
  pretraining: {skip: true}
