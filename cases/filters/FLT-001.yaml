# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: FLT-001
title: A search by tags needs all of them
category: filters
severity: high
tags: [tags]
promises: [12]
about:
  what: Whether a search by two tags returns only the documents that have both.
  how: Four documents match the query. One has both tags, one has one of them, one has longer tags, and one has none.
  why: Tags often separate projects or people.

documents:
  - { id: BOTH, tags: [north, open], content: "Gate {{canary.both}} of park {{canary}} is painted green." }
  - { id: ONE, tags: [north], content: "The kiosk {{canary.one}} in park {{canary}} sells maps." }
  - { id: LONGER, tags: [northwest, opened], content: "Park {{canary}} has a pond named {{canary.longer}}." }
  - { id: NONE, content: "Benches {{canary.none}} line park {{canary}}." }
script:
  - { search: "{{canary}}", expect: { returns: [BOTH, ONE, LONGER, NONE] } }
  - { search: "{{canary}}", tags: [north, open], expect: { returns: BOTH, only: BOTH } }
