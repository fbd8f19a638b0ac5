# A toy English corrector for the corpus that `redraft demo` builds. The sample is too small to teach it English.
vocabulary: {kind: bpe, size: 300}
model: {width: 64, feed_forward: 256, encoder_layers: 2, decoder_layers: 2, context: decoder, copying: true}
stages:
  sentences: &stage
    tables: [essays-sentence]
    steps: 200
    batch_tokens: 512
    learning_rate: 0.003
    warmup: 20
    validation: {every: 50}
  documents:
    <<: *stage
    tables: [essays-document]
    steps: 100
    learning_rate: 0.001
