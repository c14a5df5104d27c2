# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: VER-002
title: A lower version that arrives later changes nothing
category: versioning
severity: high
tags: [versions]
promises: [6]
about:
  what: Whether a late, older version overwrites the current one.
  how: Version 3 is stored, and then version 2. The document is fetched and searched for.
  why: Queues deliver out of order, and retries arrive late.

documents:
  - { id: NEW, version: 3, content: "The vault {{canary}} opens with {{number.new}}." }
  - id: OLD
    same_id_as: NEW
    version: 2
    content: "The vault {{canary}} opens with {{number.old}}, says memo {{canary.old}}."
script:
  - { fetch: NEW, expect: { content: NEW, version: 3 } }
  - { search: "{{canary}}", expect: { returns: NEW, version: 3, lacks: "{{canary.old}}" } }
questions:
  - ask: "Which number opens the vault {{canary}}?"
    answer: "{{number.new}}"
    sources: [NEW]
    short_answer: { type: number, value: "{{number.new}}" }
    must_not_say: ["{{number.old}}"]
