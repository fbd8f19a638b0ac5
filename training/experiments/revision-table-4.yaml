# Table 4 of the revision paper, on the corpus recipe `revision` with JWTD and the essays.
systems:
  system-1: {recipe: revision-1}
  system-2: {recipe: revision-2}
  system-3: {recipe: revision-3}
  system-4: {recipe: revision-4}
  system-5: {recipe: revision-5}
  system-6: {recipe: revision-6}
  system-7: {recipe: revision-7}
  system-8: {recipe: revision-8}
  system-9: {recipe: revision-9}
  system-10: {recipe: revision-10}
  system-11: {recipe: revision-11}
tests:
  revision:
    table: essays-whole
    systems: [system-1, system-2, system-5, system-6, system-7, system-8, system-9, system-10, system-11]
    beam: 4
  gec: {table: jwtd-whole, systems: [system-3, system-9, system-10], beam: 4}
  ci: {table: wiki-ci, systems: [system-4, system-9, system-10], beam: 4, always_insert: また、}
