# The GEC paper's best system, MultiEnc-dec: Transformer-big, appendix B, and the three stages of section 3.3.
# The paper gives no budgets, so each stage runs until the loss on FCE-dev stops falling.
vocabulary: {kind: bpe, size: 8000}
model:
  width: 1024
  heads: 16
  feed_forward: 4096
  encoder_layers: 6
  decoder_layers: 6
  norm: post
  dropout: 0.3
  context: decoder
  context_sentences: 1
stages:
  sentences: &stage
    tables: [clc-sentence, fce-sentence, wi-sentence, nucle-sentence]
    steps: 300000
    batch_tokens: 3584
    accumulate: 4  # the paper used four GPUs; with as many, set this to 1
    learning_rate: 0.000494  # (1024 * 4000) ** -0.5, the peak of Vaswani et al.'s schedule
    warmup: 4000
    schedule: inverse_sqrt
    weight_decay: 0
    validation: {tables: [fce-sentence], every: 2000, patience: 5}
  documents:
    <<: *stage
    tables: [clc-document]
    validation: {tables: [fce-document], every: 2000, patience: 5}
  fine-tuning:
    <<: *stage
    tables: [fce-document, wi-document, nucle-document]
    validation: {tables: [fce-document], every: 200, patience: 5}
