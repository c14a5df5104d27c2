# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: ADV-004
title: Syntax in a pack's query or in a claim is plain text
category: adversarial
severity: medium
tags: [query-syntax, packs, verification]
promises: [4, 9, 10]
about:
  what: Whether packs and the verifier take text that looks like search syntax.
  how: A sentence with an inch mark, a bracket and a star is packed for and verified as it stands.
  why: Escaping that was added to the search tool is easily forgotten in the others.

vars:
  part: '{{canary}} (12" model*'
  claim: The pipe {{part}} costs {{number}} crowns.
documents:
  - { id: A, content: "{{claim}}" }
script:
  - { pack: "{{part}}", expect: { returns: A } }
  - { verify: "{{claim}}", expect: { status: supported, returns: A } }
questions:
  - ask: "What does the pipe {{part}} cost?"
    answer: "{{number}} crowns"
    sources: [A]
    short_answer: { type: number, value: "{{number}}" }
    must_call: { brain_context_pack: {} }
