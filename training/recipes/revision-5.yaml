# System (5) of the revision paper's table 4: matched data and typos.
extends: revision-11
model: {switches: false}
stages:
  pretraining: {skip: true}
  joint: {tables: [essays-whole, jwtd-whole]}
