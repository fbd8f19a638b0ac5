# Table 1 of the GEC paper, on the corpus recipe `gec` with CLC and NUCLE.
systems:
  baseline: {recipe: gec-baseline}
  singleenc: {recipe: gec-singleenc}
  multienc-enc: {recipe: gec-multienc-enc}
  multienc-dec: {recipe: gec-multienc-dec}
tests:
  bea-dev: &test {table: wi-document, metrics: [errant], beam: 12}
  fce-test: {<<: *test, table: fce-document}
  conll-2014: {<<: *test, table: conll14-document}
