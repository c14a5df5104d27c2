# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: VER-001
title: Version 10 replaces version 9
category: versioning
severity: critical
tags: [versions, smoke]
promises: [6]
about:
  what: Whether a higher version replaces the text, the title and the version number.
  how: Versions 9 and 10 of one id are stored in turn. The document is fetched, and sought by a word of the new text.
  why: Compared as text, 10 is lower than 9. And an update that writes only the content leaves the rest stale.

documents:
  - { id: OLD, version: 9, title: Draft tariff, content: "The toll at gate {{canary}} is {{number.old}} crowns." }
  - id: NEW
    same_id_as: OLD
    version: 10
    title: Final tariff
    content: The toll at gate {{canary}} is {{number.new}} crowns, by order {{canary.order}}.
script:
  - { fetch: NEW, expect: { content: NEW, title: NEW, version: 10 } }
  - { search: "{{canary.order}}", expect: { returns: NEW, version: 10 } }
questions:
  - ask: "What is the toll at gate {{canary}}?"
    answer: "{{number.new}} crowns"
    sources: [NEW]
    short_answer: { type: number, value: "{{number.new}}" }
    must_not_say: ["{{number.old}}"]
