# The revision paper's four data sets in miniature, from ja/wikipedia. The essays and the typos are synthetic.
sources:
  wiki: &wikipedia
    format: wiki40b
    language: ja
    files: {train: ja/wikipedia/train.parquet, validation: ja/wikipedia/validation.parquet, test: ja/wikipedia/test.parquet}
    views:
      ci: {limit: {train: 16000}, filter: {max_length: 250}}  # the limit leaves connectives in `unpaired`
      unpaired: {filter: {min_length: 30, max_length: 250}, limit: {validation: 500}}
  typos:
    <<: *wikipedia
    tasks: [gec]
    corrupt: {scale: 2}
    views:
      sentence: {filter: {max_length: 120, unchanged: 0}, limit: {train: 40000, validation: 1000, test: 1000}}
  essays:
    <<: *wikipedia
    tasks: [gec, ci, other]
    corrupt: {}
    views:
      whole: {filter: {min_length: 100, max_length: 250}, limit: {train: 5000, validation: 1000, test: 1000}}
