# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: LNG-004
title: The end of a long document counts
category: long_documents
severity: high
tags: [dedup, verification]
promises: [5, 9]
about:
  what: Whether deduplication and the verifier read a document to its end.
  how: Two documents share their first 3,000 characters and end in different facts. Each ending is verified.
  why: Contracts and reports open with the same boilerplate, and differ in the last lines.

vars:
  terms: Terms of tender {{canary}}. {{filler:3000}}
  first: The supplier {{canary.a}} asks {{number.a}} crowns.
  second: The supplier {{canary.b}} asks {{number.b}} crowns.
documents:
  - { id: A, content: "{{terms}} {{first}}" }
  - { id: B, content: "{{terms}} {{second}}" }
script:
  - { verify: "{{first}}", expect: { status: supported, returns: A } }
  - { verify: "{{second}}", expect: { status: supported, returns: B } }
questions:
  - ask: "What does the supplier {{canary.b}} ask?"
    answer: "{{number.b}} crowns"
    sources: [B]
    short_answer: { type: number, value: "{{number.b}}" }
    must_call: { brain_answer_verified: {} }
