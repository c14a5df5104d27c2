# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: PER-003
title: An update outlasts a kill
category: persistence
severity: high
tags: [restarts, updates]
promises: [13]
repetitions: 1
about:
  what: Whether a document has its updated text after the server is killed.
  how: A document is updated, the server is killed, and the document is read.
  why: A server that saves only new documents brings back the facts that were corrected.

documents:
  - { id: OLD, content: "The meeting {{canary.old}} is in room {{number.old}}." }
  - { id: NEW, same_id_as: OLD, content: "The meeting {{canary.new}} has moved to hall {{number.new}}.", stored: false }
script:
  - { update: NEW }
  - { kill: true }
  - { fetch: NEW, or_search: "{{canary.new}}" }
