# System (3) of the revision paper's table 4: typos alone.
extends: revision-11
model: {switches: false}
stages:
  pretraining: {skip: true}
  joint: {tables: [jwtd-whole], validation: {tables: [jwtd-whole]}}
