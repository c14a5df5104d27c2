# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: SID-005
title: An id with signs works in every tool
category: exact_source_id
severity: medium
tags: [ids, updates, deletion]
promises: [2, 7, 11]
about:
  what: Whether an id with a slash, quotes, a space and signs of a URL can be fetched, updated and deleted.
  how: One such document goes through each of those calls, and every reply is held to the promises.
  why: Each tool escapes an id in its own way, or forgets to.

expected_state: true
documents:
  - id: OLD
    source_id: '{{canary.id}}/{{canary.x}} "{{canary.y}}" #{{canary.z}}?%2F'
    content: Buoy {{canary.old}} lies {{number.old}} metres out.
  - { id: NEW, same_id_as: OLD, content: "Buoy {{canary.new}} has drifted {{number.new}} metres.", stored: false }
script:
  - { fetch: OLD, or_search: "{{canary.old}}" }
  - { update: NEW }
  - { fetch: NEW, or_search: "{{canary.new}}" }
  - { delete: NEW }
  - { fetch: NEW, or_search: "{{canary.new}}" }
