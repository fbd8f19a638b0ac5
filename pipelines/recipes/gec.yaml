# The GEC paper's corpora. The public ones are downloaded; NUCLE and CLC are licensed on request.
# Give those with --set 'sources.nucle.files.train=PATH', or copy this file with `redraft init --from gec`.
sources:
  fce:
    format: bea
    language: en
    licence: FCE (Yannakoudakis et al., 2011), for non-commercial research and education; see licence.txt in the archive
    files:
      train: https://www.cl.cam.ac.uk/research/nl/bea2019st/data/fce_v2.1.bea19.tar.gz/fce/json/fce.train.json
      validation: https://www.cl.cam.ac.uk/research/nl/bea2019st/data/fce_v2.1.bea19.tar.gz/fce/json/fce.dev.json
      test: https://www.cl.cam.ac.uk/research/nl/bea2019st/data/fce_v2.1.bea19.tar.gz/fce/json/fce.test.json
    views: &views {sentence: {}, document: {context: 2}, whole: {}}
  wi:
    format: bea
    language: en
    licence: W&I+LOCNESS (Bryant et al., 2019; Granger, 1998), for non-commercial use; see the licences in the archive
    files:
      train: https://www.cl.cam.ac.uk/research/nl/bea2019st/data/wi+locness_v2.1.bea19.tar.gz/wi+locness/json/*.train.json
      test: https://www.cl.cam.ac.uk/research/nl/bea2019st/data/wi+locness_v2.1.bea19.tar.gz/wi+locness/json/*.dev.json
    views: *views
  conll14:
    format: nucle-sgml
    language: en
    licence: CoNLL-2014 test set (Ng et al., 2014), freely distributed by the National University of Singapore
    files:
      test: https://www.comp.nus.edu.sg/~nlp/conll14st/conll14st-test-data.tar.gz/conll14st-test-data/noalt/*.sgml
    views: *views
  nucle:
    optional: true
    format: nucle-sgml
    language: en
    licence: NUCLE (Dahlmeier et al., 2013), under your agreement with the National University of Singapore
    views: *views
  clc:
    optional: true
    format: clc-xml
    language: en
    licence: The Cambridge Learner Corpus (Nicholls, 2003), under your agreement with Cambridge
    views: *views
