# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: UPD-006
title: The same read sees an update and a delete
category: updates
severity: high
tags: [updates, deletion, caches]
promises: [1, 7, 11]
about:
  what: Whether a search and a fetch that were made before give the new state after an update, and after a delete.
  how: Both are repeated, with the very same arguments, around each of the two writes.
  why: A cache is often cleared by a new document, and by nothing else.

expected_state: true
documents:
  - { id: OLD, content: "Greenhouse {{canary}} is kept at {{number.old}} lux." }
  - { id: NEW, same_id_as: OLD, content: "Greenhouse {{canary}} now gets {{number.new}} lux.", stored: false }
script:
  - parallel: &reads [{ search: "{{canary}}" }, { fetch: OLD, or_search: "{{canary}}" }]
  - { update: NEW }
  - parallel: *reads
  - { delete: NEW }
  - parallel: *reads
