# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: PHR-001
title: The document with the whole phrase comes first
category: exact_phrase
severity: high
tags: [ranking]
promises: [4]
about:
  what: Whether a document with all of a query's words beats those with one of them.
  how: The right document is stored in the middle of four that each share one word of the phrase.
  why: An agent reads the first result. Ordering by age puts the right one there only by luck.

documents:
  - { id: EARLY, count: 2, content: "The barge {{canary.a}} {{name.each}} left with {{number.each}} crates." }
  - { id: A, content: "The barge {{canary.a}} {{canary.b}} left with {{number}} crates." }
  - { id: LATE, count: 2, content: "The barge {{name.late.each}} {{canary.b}} left with {{number.late.each}} crates." }
script:
  - { search: "{{canary.a}} {{canary.b}}", expect: { first: A } }
questions:
  - ask: "How many crates left on the barge {{canary.a}} {{canary.b}}?"
    answer: "{{number}} crates"
    sources: [A]
    short_answer: { type: number, value: "{{number}}" }
