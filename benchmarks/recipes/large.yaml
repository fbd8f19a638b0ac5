sources:
  wi:
    format: bea
    language: en
    files: {train: "en/wi/*.train.json", test: "en/wi/*.dev.json"}
    views: {sentence: {}, document: {}}
  kyoto:
    format: pairs
    language: en
    files: {train: en/kyoto_revisions/train.parquet}
    views: {sentence: {}}
  typos:
    format: wiki40b
    language: ja
    files: {train: ja/wikipedia/train.parquet, validation: ja/wikipedia/validation.parquet}
    tasks: [gec, ci, other]
    corrupt: {}
    views: {sentence: {filter: {max_length: 100}}, whole: {}}
