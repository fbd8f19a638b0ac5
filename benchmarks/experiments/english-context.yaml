# A short document-level stage. A tenth of its rows hold synthetic errors that only context reveals.
start_from: runs/sentences
model: {max_length: 256, dropout: 0, share_context_encoder: true}
keep_bias: 0
min_confidence: 0.5
stages:
  documents:
    tables: [wi-document, context-document]
    steps: 120
    batch_tokens: 1024
    learning_rate: 0.0001
    warmup: 10
    label_smoothing: 0
    validation: {tables: []}
