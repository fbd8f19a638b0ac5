precision: float32
vocabulary: {size: 5}
model: {width: 4, heads: 1, feed_forward: 4, encoder_layers: 1, decoder_layers: 1, context: decoder, copying: true, switches: true, dropout: 0}
runtime: {tensorboard: false, device: cpu}
stages:
  only: {tables: [essays-document], steps: 4, warmup: 0, learning_rate: 0.05}
