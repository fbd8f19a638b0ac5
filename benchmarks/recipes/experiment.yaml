systems:
  one: {recipe: first-step.yaml, set: {stages.only.tables: [typos-sentence], stages.only.validation.tables: [], keep_bias: 99}}
tests:
  typos: {table: typos-sentence, split: validation, rows: 200}
