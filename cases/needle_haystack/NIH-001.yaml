# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: NIH-001
title: An old needle under newer hay
category: needle_haystack
severity: high
tags: [needle-in-haystack]
promises: [1, 3]
about:
  what: Whether a document can still be found after many more were stored.
  how: The needle is stored first, and 24 look-alikes after it.
  why: A search that looks only at recent entries passes every test that asks for the last thing stored.

documents:
  - { id: TARGET, content: "The {{name}} loom {{canary}} weaves {{number}} metres a week." }
  - { id: D, count: 24, content: "The {{name.each}} loom {{canary.each}} weaves {{number.each}} metres a week." }
script:
  - { search: "{{canary}}", expect: { first: TARGET } }
questions:
  - ask: "How much does loom {{canary}} weave in a week?"
    answer: "{{number}} metres"
    sources: [TARGET]
    short_answer: { type: number, value: "{{number}}" }
