# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: LNG-002
title: Words at chunk borders and at the end are found
category: long_documents
severity: high
tags: [chunking]
promises: [3]
about:
  what: Whether a word is found at any offset of a text.
  how: Words lie across characters 500, 512, 1,000, 1,024, 2,000 and 2,048, and one closes a text of 4,000.
  why: Chunks of a fixed size cut words in two, and some indexes read only the start of a text.

documents:
  - id: A
    # A canary has 13 characters.
    content: >-
      {{filler.a:491}} {{canary.1}} {{canary.2}} {{filler.b:471}} {{canary.3}} {{filler.c:11}} {{canary.4}}
      {{filler.d:961}} {{canary.5}} {{filler.e:35}} {{canary.6}} {{filler.f:1900}}
      It ends with {{number}} lanterns at {{canary.7}}
script:
  - { search: "{{canary.each}}", count: 7, expect: { returns: A } }
questions:
  - ask: "How many lanterns are there at {{canary.7}}?"
    answer: "{{number}} lanterns"
    sources: [A]
    short_answer: { type: number, value: "{{number}}" }
