# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: NIH-003
title: Needles among 1,000 documents
category: needle_haystack
severity: high
tags: [needle-in-haystack, large]
promises: [1, 3, 4]
about:
  what: Whether recall holds in a collection of some size.
  how: A thousand look-alikes are stored, and the first, the middle and the last are searched for.
  why: Caps on rows, pages and candidates show only when there is more than a handful of documents.
default_set: false
repetitions: 1

documents:
  - { id: D, count: 1000, content: "The {{name.each}} turbine {{canary.each}} has run for {{number.each}} hours." }
script:
  - { search: "{{canary.1}}", expect: { first: D1 } }
  - { search: "{{canary.500}}", expect: { first: D500 } }
  - { search: "{{canary.1000}}", expect: { first: D1000 } }
questions:
  - ask: "For how long has turbine {{canary.500}} run?"
    answer: "{{number.500}} hours"
    sources: [D500]
    short_answer: { type: number, value: "{{number.500}}" }
