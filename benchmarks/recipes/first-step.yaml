stages:
  only: {tables: [kyoto-sentence], steps: 1, batch_tokens: 512}
