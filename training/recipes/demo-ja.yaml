# A toy Japanese reviser for the corpus that `redraft demo` builds. The sample is too small to teach it Japanese.
vocabulary: {kind: characters}
model: {width: 64, feed_forward: 256, encoder_layers: 2, decoder_layers: 2, copying: true, switches: true}
stages:
  pretraining: &stage
    tables: [articles_ja-unpaired]
    steps: 50
    batch_tokens: 512
    learning_rate: 0.003
    warmup: 20
    validation: {every: 50}
  joint:
    <<: *stage
    tables: [revisions-whole, articles_ja-ci]
    steps: 250
