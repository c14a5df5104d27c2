# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: LNG-003
title: A document that matches in many places comes once
category: long_documents
severity: medium
tags: [chunking]
promises: [4]
about:
  what: Whether a long document takes one place in the results.
  how: One word occurs three times, far apart, in a long document, and once in a short one.
  why: With a result for each chunk, one document fills the page and looks like several sources.

documents:
  - id: LONG
    content: "Comet {{canary}} rose. {{filler.a:1500}} Comet {{canary}} shone. {{filler.b:1500}} Comet {{canary}} set."
  - { id: SHORT, content: "Comet {{canary}} returns in {{number}} years." }
script:
  - { search: "{{canary}}", expect: { returns: [LONG, SHORT], unique: true } }
questions:
  - ask: "When does comet {{canary}} return?"
    answer: "In {{number}} years"
    sources: [SHORT]
    short_answer: { type: number, value: "{{number}}" }
