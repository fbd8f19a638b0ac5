# The revision paper's best system, at a size that one core trains in half an hour.
vocabulary: {kind: characters, size: 2000}
model: {width: 128, feed_forward: 256, encoder_layers: 2, decoder_layers: 2, copying: true, switches: true, max_length: 320, dropout: 0}
keep_bias: 0  # each test tunes its own
stages:
  pretraining: &stage
    tables: [wiki-unpaired]
    steps: 5000
    batch_tokens: 1024
    learning_rate: 0.003
    label_smoothing: 0
    validation: {every: 2500}
  joint:
    <<: *stage
    tables: [essays-whole, typos-sentence, wiki-ci]
    steps: 7000
    edit_weight: 3
    validation: {tables: [essays-whole], every: 1000}
