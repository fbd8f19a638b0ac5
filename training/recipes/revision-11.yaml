# System (11) of the revision paper's table 4, its best: all three data sets, switches and MAPGN (section 5.2).
# The paper gives no rate or budgets, so each stage runs until its validation loss stops falling.
vocabulary: {kind: characters, size: 12773}
model:
  width: 512
  heads: 8
  feed_forward: 2048
  encoder_layers: 4
  decoder_layers: 2
  dropout: 0.1
  copying: true
  switches: true
stages:
  pretraining: &stage
    tables: [wiki-unpaired]
    epochs: 30
    batch_rows: 32
    optimiser: radam
    betas: [0.9, 0.999]
    learning_rate: 0.0003
    warmup: 0
    schedule: constant
    weight_decay: 0
    label_smoothing: 0.1
    masking: mapgn
    validation: {every: 5000, patience: 5}
  joint:
    <<: *stage
    tables: [essays-whole, jwtd-whole, wiki-ci]
    epochs: 100
    validation: {tables: [essays-whole], every: 1000, patience: 10}
