# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: PER-002
title: A delete outlasts a kill
category: persistence
severity: critical
tags: [restarts, deletion]
promises: [13]
repetitions: 1
about:
  what: Whether a deleted document stays gone, and its neighbour stays findable, after the server is killed.
  how: One of two documents is deleted. The server is killed, and both are searched for.
  why: A delete that lives only in memory brings back what the user asked to forget.

documents:
  - { id: GONE, content: "Locker {{canary.gone}} opens with the code {{number.gone}}." }
  - { id: KEPT, content: "The orchard {{canary.kept}} has {{number.kept}} pear trees." }
script:
  - { delete: GONE }
  - { kill: true }
  - { search: "{{canary.gone}}" }
  - { search: "{{canary.kept}}" }
  - { fetch: GONE, or_search: "{{canary.gone}}" }
