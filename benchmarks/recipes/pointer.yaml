# Long enough to copy.
vocabulary: {kind: characters, size: 2000}
model: {width: 128, feed_forward: 256, encoder_layers: 2, decoder_layers: 2, copying: true, dropout: 0}
keep_bias: 0
stages:
  sentences: {tables: [typos-sentence], steps: 2000, batch_tokens: 1024, learning_rate: 0.003, validation: {tables: []}}
