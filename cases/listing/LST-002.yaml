# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: LST-002
title: A deleted document is not listed
category: listing
severity: high
tags: [lists]
promises: [7]
about:
  what: Whether a listing leaves out a deleted document, and keeps the others.
  how: Of two listed documents one is deleted, and the listing is read again.
  why: An id can give away what a user asked to have forgotten.

documents:
  - { id: KEPT, content: "Key {{canary.kept}} hangs on hook {{number.kept}}." }
  - { id: GONE, content: "Badge {{canary.gone}} belongs to {{person}}." }
script:
  - { list: true, expect: { returns: [KEPT, GONE] } }
  - { delete: GONE }
  - { list: true, expect: { returns: KEPT, omits: GONE } }
