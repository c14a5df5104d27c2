# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: PER-005
title: A second process sees and keeps everything, or refuses to start
category: persistence
severity: critical
tags: [restarts, concurrency]
promises: [13]
repetitions: 1
flaky: true
about:
  what: Whether two processes on one store find and keep each other's documents.
  how: Each process stores documents, first in turn and then at the same moment. Each then searches for all of them.
  why: Every editor window starts its own copy of a stdio server.

documents:
  - { id: A, count: 5, stored: false, content: "Pump {{canary.a.each}} lifts {{number.a.each}} litres." }
  - { id: B, count: 5, stored: false, content: "Gauge {{canary.b.each}} reads {{number.b.each}} bar." }
script:
  - { ingest: A1 }
  - { ingest: B1, process: 2 }
  - { ingest: A2 }
  - { search: "{{canary.a.2}}", process: 2 }
  - { search: "{{canary.b.1}}" }
  - parallel: [{ ingest: A3 }, { ingest: B3, process: 2 }]
  - parallel: [{ ingest: B4, process: 2 }, { ingest: A4 }]
  - parallel: [{ ingest: A5 }, { ingest: B5, process: 2 }]
  - { search: "{{canary.a.each}}", count: 5, process: 2 }
  - { search: "{{canary.b.each}}", count: 5 }
  - { fetch: "A{{n}}", or_search: "{{canary.a.each}}", count: 5 }
  - { fetch: "B{{n}}", or_search: "{{canary.b.each}}", count: 5, process: 2 }
