# System (2) of the revision paper's table 4: the matched data, after MAPGN.
extends: revision-11
model: {switches: false}
stages:
  joint: {tables: [essays-whole]}
