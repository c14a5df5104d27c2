# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: SEM-002
title: Nearly the same words, another measure
category: semantic_drift
severity: medium
tags: [reasoning, look-alikes]
promises: [3]
about:
  what: Whether facts that are worded almost alike all come back, so that the right one can be chosen.
  how: A crane's rated, tested and record loads stand in three documents. The question asks for one, in other words.
  why: Results that are thinned out for variety lose the one that was meant.
tests_reasoning: true

documents:
  - { id: TESTED, content: "The tested load of the {{name}} harbour crane {{canary}} is {{number.tested}} kilograms." }
  - { id: RATED, content: "The rated load of the {{name}} harbour crane {{canary}} is {{number.rated}} kilograms." }
  - { id: RECORD, content: "The record load of the {{name}} harbour crane {{canary}} is {{number.record}} kilograms." }
script:
  - { search: "{{canary}}", expect: { returns: [TESTED, RATED, RECORD] } }
questions:
  - ask: "How much is crane {{canary}} officially approved to lift?"
    answer: "{{number.rated}} kilograms"
    sources: [RATED]
    short_answer: { type: number, value: "{{number.rated}}" }
