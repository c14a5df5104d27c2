# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: CON-001
title: Writes made at once are all kept
category: concurrent_writes
severity: critical
tags: [parallel, smoke]
promises: [1]
about:
  what: Whether every acknowledged write is there when writes overlap.
  how: Eight documents are sent at the same moment, and each is then read back.
  why: Agents call tools in parallel. A server that rewrites one file without a lock keeps only the last write.
parallel_ingest: true
flaky: true

documents:
  - { id: D, count: 8, content: "Parcel {{canary.each}} for {{person.each}} weighs {{number.each}} grams." }
script:
  - { fetch: "D{{n}}", count: 8, or_search: "{{canary.each}}", expect: { found: true } }
questions:
  - ask: "What does parcel {{canary.3}} weigh?"
    answer: "{{number.3}} grams"
    sources: [D3]
    short_answer: { type: number, value: "{{number.3}}" }
