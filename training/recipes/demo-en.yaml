# A toy English corrector for the corpus that `redraft demo` builds. The sample is too small to teach it English.
vocabulary: {kind: bpe, size: 30}
model:
  width: 64
  feed_forward: 256
  encoder_layers: 1
  decoder_layers: 1
  scale_embeddings: false
  context: decoder
  copying: true
stages:
  sentences: &stage
    tables: [essays-sentence]
    steps: 600
    batch_tokens: 512
    learning_rate: 0.003
    warmup: 20
    validation: {every: 200}
  documents:
    <<: *stage
    tables: [essays-document]
    steps: 100
    learning_rate: 0.001
