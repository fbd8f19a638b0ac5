# Every reference corpus. Its paths are relative to the folder of reference data (see docs/benchmarks.md).
sources:
  jawiki:
    format: wiki40b
    language: ja
    files: {train: ja/wikipedia/train.parquet, validation: ja/wikipedia/validation.parquet, test: ja/wikipedia/test.parquet}
    views: {ci: {}, unpaired: {}}
  enwiki:
    format: wiki40b
    language: en
    files: {train: en/wikipedia/train.parquet, validation: en/wikipedia/validation.parquet, test: en/wikipedia/test.parquet}
    views: {ci: {}, unpaired: {}}
  wi:
    format: bea
    language: en
    files: {train: "en/wi/*.train.json", test: "en/wi/*.dev.json"}
    views: &all {sentence: {}, document: {context: 2}, whole: {}}
  fce:
    format: bea
    language: en
    files: {train: en/fce/fce.train.json, validation: en/fce/fce.dev.json}
    views: *all
  fcexml:
    format: clc-xml
    language: en
    files: {validation: "en/fce/xml/*.xml"}
    views: *all
  conll14:
    format: nucle-sgml
    language: en
    files: {test: "en/conll14/official-2014.*.sgml"}
    views: *all
  kyoto:
    format: pairs
    language: en
    tasks: [gec, other]
    files: {train: en/kyoto_revisions/train.parquet, validation: en/kyoto_revisions/validation.parquet, test: en/kyoto_revisions/test.parquet}
    views: *all
  jwtd:
    format: jwtd
    language: ja
    files: {train: "ja/jwtd/*.jsonl"}
    views: *all
  manuals:
    format: pairs
    language: ja
    tasks: [gec, other]
    files: ja/manual_edits/*.jsonl
    columns: {id: path}
    split: {by: article}
    views: {whole: {}}
  jfleg:
    format: parallel
    language: en
    tokenised: true
    files: {test: [en/jfleg/test.src, "en/jfleg/test.ref*"]}
    views: {sentence: {}}
  wim2:
    format: m2
    language: en
    files: {test: en/wi/dev.m2}
    bounds: {test: en/wi/dev.bounds.tsv}
    views: *all
  conllm2:
    format: m2
    language: en
    files: {test: en/conll14/official-2014.combined.m2}
    bounds: {test: en/conll14/bounds.tsv}
    views: *all
