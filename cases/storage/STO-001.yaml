# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: STO-001
title: What is stored can be read back
category: storage
severity: critical
tags: [smoke, round-trip]
promises: [1, 2]
about:
  what: Whether an acknowledged document comes back whole.
  how: One document of three sentences is stored and read back.
  why: Every other promise rests on this one.

documents:
  - id: A
    content: The {{name}} granary is registered as {{canary}}. It holds {{number}} sacks. {{person}} keeps the key.
script:
  - { fetch: A, or_search: "{{canary}}", expect: { found: true, content: A } }
questions:
  - ask: "How many sacks does the granary {{canary}} hold?"
    answer: "{{number}} sacks"
    sources: [A]
    short_answer: { type: number, value: "{{number}}" }
