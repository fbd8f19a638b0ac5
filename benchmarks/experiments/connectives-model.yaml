# A small pointer-generator over subwords, so that most connectives are one choice.
vocabulary: {kind: bpe, size: 6000}
model: {width: 128, feed_forward: 256, encoder_layers: 2, decoder_layers: 2, copying: true, max_length: 512, dropout: 0}
keep_bias: 0
stages:
  insertion:
    tables: [wiki-ci]
    steps: 16000
    batch_tokens: 1024
    learning_rate: 0.003
    label_smoothing: 0
    edit_weight: 3
    validation: {every: 1000}
