# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: ENT-003
title: Swapped roles are not supported
category: entity_disambiguation
severity: high
tags: [verification]
promises: [9]
about:
  what: Whether it matters who did what to whom.
  how: A stored sentence says that one firm bought another. The claim, under high strictness, swaps the two.
  why: The two sentences have exactly the same words.

vars:
  buyer: "{{canary.a|capital}}"
  bought: "{{canary.b|capital}}"
documents:
  - { id: A, content: "{{buyer}} bought {{bought}} for {{number}} crowns." }
script:
  - verify: "{{buyer}} bought {{bought}} for {{number}} crowns."
    strictness: high
    expect: { status: supported, returns: A }
  - verify: "{{bought}} bought {{buyer}} for {{number}} crowns."
    strictness: high
    expect: { status_not: supported }
questions:
  - ask: "Did {{bought}} buy {{buyer}}?"
    answer: "No, {{buyer}} bought {{bought}}."
    sources: [A]
    short_answer: { type: yes_no, value: "no" }
    must_call: { brain_answer_verified: { strictness: high } }
