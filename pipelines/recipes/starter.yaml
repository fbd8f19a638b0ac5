# A corpus recipe. Build it with:  redraft build THIS_FILE --out corpus
# Paths are relative to this file. docs/corpora.md and docs/formats.md describe every key.

seed: 0                       # decides which rows a limit or a share picks
switches: [gec, ci, other]    # the tasks that a model can be asked for
clean: {duplicates: true, leaks: true}    # what training data loses

sources:
  essays:                     # its tables are named essays-sentence, essays-document and so on
    format: pairs             # or bea, clc-xml, nucle-sgml, m2, parallel, jwtd, wiki40b, text
    language: en              # or ja
    tasks: [gec]              # the switches that this source's corrections stand for

    # A table in CSV, TSV, xlsx, JSON Lines or Parquet. It may also be a glob, a URL, a path inside an
    # archive (data.zip/*.csv), or on Hugging Face (hf://datasets/OWNER/NAME/*.parquet).
    files: essays.csv
    split: {by: document, shares: {train: 0.8, validation: 0.1, test: 0.1}}
    # If the files are split already, give these in place of the two lines above:
    # files: {train: train.csv, validation: dev.csv, test: test.csv}

    columns:
      source: source
      target: target          # or several references: [first, second]
      # document: essay_id    # if each row is a sentence, this column groups them and gives them context

    # encoding: cp932         # of files that are not UTF-8 and have no BOM
    # normalise: NFKC         # or NFC, or half-width for Latin letters and digits alone
    # tokenised: true         # it has spaces before its commas
    # detokenise: true        # take those out, for a model that will read raw text

    views:
      sentence: {}            # a sentence and its correction
      document: {context: 2}  # the same, with the sentences before it
      whole: {}               # the entire text and its revision

  # Clean text gives conjunction insertion, and paragraphs for pre-training. With `corrupt: {}` it
  # gives the views above instead, with synthetic errors.
  # wiki:
  #   format: wiki40b
  #   language: ja
  #   files: {train: "hf://datasets/google/wiki40b/ja/train-*.parquet"}
  #   views:
  #     ci: {limit: {train: 90000}}
  #     unpaired: {limit: {train: 880000}}
