# Public English data, for the best model and for the GEC paper's comparison.
sources:
  wi: &wi  # 4% of the training essays are held out for tuning
    format: bea
    language: en
    files: "en/wi/*.train.json"
    split: {by: document, shares: {train: 0.96, validation: 0.04}}
    views:
      sentence: {filter: {unchanged: 0.3}}
      document: {context: 1}
  wi_dev:
    format: bea
    language: en
    files: {test: "en/wi/*.dev.json"}
    views: &test {document: {context: 1}}
  fce:
    format: bea
    language: en
    files: {train: en/fce/fce.train.json, validation: en/fce/fce.dev.json}
    views:
      sentence: {filter: {unchanged: 0.1}}
      document: {context: 1}
  conll14:
    format: nucle-sgml
    language: en
    files: {test: "en/conll14/official-2014.*.sgml"}
    views: *test
  kyoto:
    format: pairs
    language: en
    files: {train: en/kyoto_revisions/train.parquet}
    views:
      sentence: {filter: {unchanged: 0, max_edit_ratio: 0.1, max_length: 200}, limit: {train: 5000}}
  noised:  # errors that one sentence reveals
    <<: *wi
    corrupt: {kinds: {spelling: 0.06, capital: 0.015, noun-number: 0.15, agreement: 0.06, verb-form: 0.06, word-order: 0.05}}
    views:
      sentence: {filter: {unchanged: 0, max_length: 200}, limit: {train: 5000}}
  context:  # errors that only context reveals, in corrected essays
    <<: *wi
    corrupt: &context {kinds: {tense: 0.5, pronoun: 0.5}}
    views:
      document: {context: 1, filter: {unchanged: 0.15, max_length: 200}}
  context_dev:
    format: bea
    language: en
    files: {test: "en/wi/*.dev.json"}
    corrupt: *context
    views: *test
