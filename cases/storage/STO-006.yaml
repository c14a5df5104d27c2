# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: STO-006
title: The same read sees a write that came between
category: storage
severity: high
tags: [caches]
promises: [1]
about:
  what: Whether a search and a fetch that found nothing find the document once it is stored.
  how: Both are made before and after each of two writes, with the very same arguments.
  why: A cache that a write does not clear hides new memories from the question that was just asked.

documents:
  - { id: A, content: "Hive {{canary.a}} of apiary {{canary}} gave {{number.a}} grams.", stored: false }
  - { id: B, content: "The apiary {{canary}} rents meadow {{canary.b}} for {{number.b}} a year.", stored: false }
script:
  - { search: "{{canary}}" }
  - { fetch: A, or_search: "{{canary.a}}", expect: { found: false } }
  - { ingest: A }
  - { search: "{{canary}}", expect: { returns: A } }
  - { fetch: A, or_search: "{{canary.a}}", expect: { found: true } }
  - { ingest: B }
  - { search: "{{canary}}", expect: { returns: [A, B] } }
