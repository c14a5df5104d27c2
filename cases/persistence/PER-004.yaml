# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: PER-004
title: Documents stay in their domains over a restart
category: persistence
severity: critical
tags: [restarts, domains]
promises: [8, 13]
repetitions: 1
about:
  what: Whether each document is in its own domain, and in no other, after a restart.
  how: Two domains get a document each. The server is restarted, and both are looked for in both.
  why: A domain that is not saved with its documents puts one user's notes before another.

documents:
  - { id: A, content: "Kiln {{canary.a}} fires {{number.a}} tiles a day." }
  - { id: B, domain: brain-test-b, content: "The weir {{canary.b}} is {{number.b}} centimetres high." }
script:
  - { restart: true }
  - { fetch: A, or_search: "{{canary.a}}" }
  - { fetch: B, or_search: "{{canary.b}}" }
  - { fetch: A, or_search: "{{canary.a}}", domain: brain-test-b }
  - { fetch: B, or_search: "{{canary.b}}", domain: brain-test }
