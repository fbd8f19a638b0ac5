# System (6) of the revision paper's table 4: matched data and typos, with switches.
extends: revision-11
stages:
  pretraining: {skip: true}
  joint: {tables: [essays-whole, jwtd-whole]}
