# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: PER-001
title: Documents outlast a restart and a kill
category: persistence
severity: critical
tags: [restarts]
promises: [13]
repetitions: 1
about:
  what: Whether acknowledged documents are still there after the server has ended.
  how: A document is stored and the server is restarted. A second one is stored and the server is killed.
  why: A client ends its servers every day, and not always in good order.

documents:
  - { id: A, content: "Silo {{canary.a}} holds {{number.a}} tonnes of barley." }
  - { id: B, content: "The ferry {{canary.b}} takes {{number.b}} passengers.", stored: false }
script:
  - { restart: true }
  - { fetch: A, or_search: "{{canary.a}}" }
  - { ingest: B }
  - { kill: true }
  - { fetch: A, or_search: "{{canary.a}}" }
  - { fetch: B, or_search: "{{canary.b}}" }
