# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: CON-005
title: A write is taken while searches run
category: concurrent_writes
severity: high
tags: [concurrency]
promises: [1]
flaky: true
about:
  what: Whether a write that overlaps searches is stored, and whether those searches still find what was there.
  how: Three times, one write is sent among four searches for an older document. Then the new ones are looked up.
  why: Agents search far more often than they write, so most writes meet a search.

expected_state: true
documents:
  - { id: OLD, content: "The beacon {{canary}} shines for {{number}} metres." }
  - { id: D, count: 3, stored: false, content: "Skiff {{canary.each}} rests at berth {{number.each}}." }
script:
  - parallel: [{ search: "{{canary}}", count: 3 }, { ingest: D1 }, { search: "{{canary}}" }]
  - parallel: [{ search: "{{canary}}" }, { ingest: D2 }, { search: "{{canary}}", count: 3 }]
  - parallel: [{ search: "{{canary}}", count: 4 }, { ingest: D3 }]
  - { fetch: "D{{n}}", or_search: "{{canary.each}}", count: 3 }
