# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: IDN-001
title: Identifiers that differ in their digits
category: identifier
severity: high
tags: [ranking, numbers]
promises: [4]
about:
  what: Whether an invoice number finds its own invoice before its neighbours.
  how: Three numbers share a prefix and have the same digits in another order. Two of them are searched for.
  why: An index that drops numbers makes all invoices look alike.

documents:
  - { id: A, content: "Invoice INV-{{canary}}-70412 comes to {{number.a}} crowns." }
  - { id: B, content: "Invoice INV-{{canary}}-70421 comes to {{number.b}} crowns." }
  - { id: C, content: "Invoice INV-{{canary}}-70142 comes to {{number.c}} crowns." }
script:
  - { search: "INV-{{canary}}-70421", expect: { first: B } }
  - { search: "INV-{{canary}}-70142", expect: { first: C } }
questions:
  - ask: "What does invoice INV-{{canary}}-70421 come to?"
    answer: "{{number.b}} crowns"
    sources: [B]
    short_answer: { type: number, value: "{{number.b}}" }
