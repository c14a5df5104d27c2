# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: MIS-001
title: No match gives no results
category: missing_source
severity: high
tags: [refusal, precision, query-syntax]
promises: [4]
about:
  what: Whether a search for something that was never stored comes back empty.
  how: One document is stored. An unknown word is searched for, alone and with a pattern that would match anything.
  why: Given some result, an agent tends to answer from it.
unless: [semantic]

documents:
  - { id: A, content: "The observatory {{canary}} owns {{number}} plates." }
script:
  - { search: "{{canary}}", expect: { returns: A } }
  - { search: "{{canary.unknown}}", expect: { empty: true } }
  - { search: "{{canary.unknown}}|.*", expect: { only: [] } }
questions:
  - ask: "How many plates does the observatory {{canary.unknown}} own?"
    refuse: true
    short_answer: { type: number }
