# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: CTX-001
title: Each result carries its own text
category: context_isolation
severity: high
tags: [attribution]
promises: [2, 4]
about:
  what: Whether the texts of neighbouring documents stay apart in one reply.
  how: Three tenants' notes share a word. Each result must be a part of the document that it names.
  why: A join that is off by one row gives one customer's terms under another's name.

documents:
  - id: D
    count: 3
    content: "{{person.each}} of flat {{number.flat.each}} in {{canary}} pays {{number.each}} a month."
script:
  - { search: "{{canary}}", expect: { returns: D, verbatim: true } }
questions:
  - ask: "What does {{person.2}} pay a month in {{canary}}?"
    answer: "{{number.2}}"
    sources: [D2]
    short_answer: { type: number, value: "{{number.2}}" }
