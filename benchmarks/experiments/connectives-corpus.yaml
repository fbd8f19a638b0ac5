# Every paragraph of the Japanese Wikipedia text that has a connective to put back.
sources:
  wiki:
    format: wiki40b
    language: ja
    files: {train: ja/wikipedia/train.parquet, validation: ja/wikipedia/validation.parquet, test: ja/wikipedia/test.parquet}
    views: {ci: {}}
