# The sentence-level checkpoint: one pass of BART over FCE and W&I.
start_from: facebook/bart-base
model: {max_length: 256, dropout: 0}
keep_bias: 0
stages:
  sentences:
    tables: [fce-sentence, wi-sentence]
    epochs: 1
    batch_tokens: 1024
    learning_rate: 0.0001
    warmup: 30
    label_smoothing: 0
    validation: {tables: [wi-sentence], every: 5000}
