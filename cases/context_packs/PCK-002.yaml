# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: PCK-002
title: A pack takes the relevant part of a long document
category: context_packs
severity: high
tags: [packs]
promises: [10]
about:
  what: Whether the evidence is in the pack when its document is too long to fit.
  how: A fact stands in the middle of 6,000 characters, and the budget is 2,000.
  why: The opening of the right document carries the right id and none of the evidence.

documents:
  - { id: A, content: "{{filler.a:3050}} The cellar {{canary}} stores {{number}} bottles. {{filler.b:2900}}" }
script:
  - pack: "{{canary}}"
    max_tokens: 500
    expect: { returns: A, contains: ["{{canary}}", "{{number}}"], verbatim: true, within_budget: true }
questions:
  - ask: "How many bottles does cellar {{canary}} store?"
    answer: "{{number}} bottles"
    sources: [A]
    short_answer: { type: number, value: "{{number}}" }
    must_call: { brain_context_pack: { max_tokens: 500 } }
