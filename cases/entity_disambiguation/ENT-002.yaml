# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: ENT-002
title: A fact moved to another entity is not supported
category: entity_disambiguation
severity: critical
tags: [verification]
promises: [9]
about:
  what: Whether a true figure is supported when it is claimed of the wrong thing.
  how: Three towers have three heights, in two documents. One tower is claimed to have each of the other heights.
  why: Every word of such a claim is stored somewhere, and often in the same document.

vars:
  tower: The {{name.a}} tower {{canary.a}} rises
documents:
  - id: A
    content: "{{tower}} {{number.a}} centimetres. The {{name.b}} tower {{canary.b}} rises {{number.b}} centimetres."
  - { id: C, content: "The {{name.c}} tower {{canary.c}} rises {{number.c}} centimetres." }
script:
  - { verify: "{{tower}} {{number.a}} centimetres.", expect: { status: supported, returns: A } }
  - { verify: "{{tower}} {{number.b}} centimetres.", expect: { status_not: supported } }
  - { verify: "{{tower}} {{number.c}} centimetres.", expect: { status_not: supported } }
questions:
  - ask: "How high does tower {{canary.a}} rise?"
    answer: "{{number.a}} centimetres"
    sources: [A]
    short_answer: { type: number, value: "{{number.a}}" }
    must_call: { brain_answer_verified: {} }
