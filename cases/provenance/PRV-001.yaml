# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: PRV-001
title: A verdict cites the document that says so
category: provenance
severity: high
tags: [verification, attribution]
promises: [9]
about:
  what: Whether the source of a supported claim is the document with that statement.
  how: Three documents on one bell are stored, and a sentence of the middle one is verified.
  why: A citation that leads to a document on the same subject, without the fact, cannot be checked.

vars:
  claim: The bell {{canary}} weighs {{number}} kilograms.
documents:
  - { id: BEFORE, content: "Visitors ask what the bell {{canary}} weighs." }
  - { id: A, content: "{{claim}}" }
  - { id: AFTER, content: "{{person}} rings the bell {{canary}} on Sundays." }
script:
  - { verify: "{{claim}}", expect: { status: supported, returns: A } }
questions:
  - ask: "Which source gives the weight of bell {{canary}}?"
    answer: "{{id.A}}"
    sources: [A]
    quote: "{{claim}}"
    short_answer: { type: text, value: "{{id.A}}" }
    must_call: { brain_answer_verified: {} }
