# Long enough to correct, and so to leave its drafts, as a finished model does.
start_from: facebook/bart-base
model: {max_length: 256, dropout: 0}
keep_bias: 0
stages:
  sentences: {tables: [wi-sentence], steps: 200, batch_tokens: 1024, learning_rate: 0.0001, warmup: 30, label_smoothing: 0}
