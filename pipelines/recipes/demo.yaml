# The corpus of `redraft demo`, from the small model-written sample beside this file.
seed: 0
switches: [gec, ci, other]
sources:
  essays:
    format: bea
    language: en
    tasks: [gec]
    files:
      train: sample/essays.train.jsonl
      validation: sample/essays.validation.jsonl
      test: sample/essays.test.jsonl
    views:
      sentence: {}
      document: {context: 2}
      whole: {}
  articles_en:
    format: wiki40b
    language: en
    files:
      train: sample/articles_en.train.jsonl
      validation: sample/articles_en.validation.jsonl
      test: sample/articles_en.test.jsonl
    views:
      ci: {}
      unpaired: {}
  articles_ja:
    format: wiki40b
    language: ja
    files:
      train: sample/articles_ja.train.jsonl
      validation: sample/articles_ja.validation.jsonl
      test: sample/articles_ja.test.jsonl
    views:
      ci: {}
      unpaired: {}
  revisions:
    format: pairs
    language: ja
    tasks: [gec, ci, other]
    files:
      train: sample/revisions.train.jsonl
      validation: sample/revisions.validation.jsonl
      test: sample/revisions.test.jsonl
    views:
      whole: {}
