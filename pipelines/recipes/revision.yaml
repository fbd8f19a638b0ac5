# The revision paper's corpora (its section 5.1). Wiki-40B is downloaded; JWTD and the essays are yours to give,
# with --set 'sources.jwtd.files.train=PATH', or in a copy of this file from `redraft init --from revision`.
sources:
  wiki:
    format: wiki40b
    language: ja
    licence: Wiki-40B (Guo et al., 2020), whose text is Wikipedia's, under CC BY-SA
    files:
      train: hf://datasets/google/wiki40b/ja/train-*.parquet
      validation: hf://datasets/google/wiki40b/ja/validation-*.parquet
      test: hf://datasets/google/wiki40b/ja/test-*.parquet
    views:
      ci: {limit: {train: 90000, validation: 10000, test: 1000}}
      unpaired: {limit: {train: 880000, validation: 10000, test: 1000}}
  jwtd:
    optional: true
    format: jwtd
    language: ja
    licence: The Japanese Wikipedia Typo Dataset (Kyoto University), CC BY-SA 3.0
    normalise: half-width  # as Wiki-40B's letters and digits are
    views: {whole: {}}
  essays:
    optional: true
    format: pairs
    language: ja
    tasks: [gec, ci, other]
    views: {whole: {}}
