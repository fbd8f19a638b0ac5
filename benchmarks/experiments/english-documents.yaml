# The last stage, which starts from the sentence-level checkpoint: W&I again, with its joins and unchanged rows.
start_from: runs/sentences
model: {max_length: 256, dropout: 0.1}
keep_bias: 0
min_confidence: 0.5  # the best for ERRANT on the validation split of wi-document
stages:
  documents:
    tables: [wi-document]
    steps: 400
    batch_tokens: 1024
    learning_rate: 0.00005
    warmup: 20
    label_smoothing: 0
    validation: {tables: []}
