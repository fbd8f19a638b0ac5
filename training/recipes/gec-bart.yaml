# MultiEnc-dec from BART, on the public learner corpora alone.
start_from: facebook/bart-base
model: {context: decoder, share_context_encoder: true, max_length: 256}
stages:
  sentences: &stage
    tables: [fce-sentence, wi-sentence]
    epochs: 1
    batch_tokens: 1024
    learning_rate: 0.0001
    validation: {tables: [fce-sentence]}
  documents:
    <<: *stage
    tables: [fce-document, wi-document]
    learning_rate: 0.00005
    validation: {tables: [fce-document]}
