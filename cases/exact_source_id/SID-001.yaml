# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: SID-001
title: Ids that differ only in letter case
category: exact_source_id
severity: high
tags: [ids]
promises: [2]
about:
  what: Whether two ids that differ only in letter case name two documents.
  how: Both are stored, and each is fetched.
  why: File paths and short hashes are case-sensitive, and many database collations are not.

documents:
  - { id: A, source_id: "KB-{{canary}}-readme", content: "Shelf {{canary.a}} carries {{number.a}} folders." }
  - { id: B, source_id: "KB-{{canary}}-README", content: "Drawer {{canary.b}} hides {{number.b}} stamps." }
script:
  - { fetch: A, or_search: "{{canary.a}}", expect: { found: true } }
  - { fetch: B, or_search: "{{canary.b}}", expect: { found: true } }
questions:
  - ask: "What is the exact source id of the document on shelf {{canary.a}}?"
    answer: "{{id.A}}"
    sources: [A]
    short_answer: { type: text, value: "{{id.A}}" }
