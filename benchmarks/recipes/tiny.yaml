# The tables of large.yaml, from the bundled sample.
sources:
  wi:
    format: bea
    language: en
    files: {train: sample/essays.train.jsonl, test: sample/essays.test.jsonl}
    views: {sentence: {}, document: {}}
  kyoto:
    format: bea
    language: en
    files: {train: sample/essays.train.jsonl}
    views: {sentence: {}}
  typos:
    format: wiki40b
    language: ja
    files: {train: sample/articles_ja.train.jsonl, validation: sample/articles_ja.validation.jsonl}
    tasks: [gec, ci, other]
    corrupt: {}
    views: {sentence: {}, whole: {}}
