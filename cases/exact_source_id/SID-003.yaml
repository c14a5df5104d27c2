# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: SID-003
title: An id with spaces, punctuation and accents
category: exact_source_id
severity: medium
tags: [ids, unicode]
promises: [2]
about:
  what: Whether an id that is no tidy slug comes back unchanged.
  how: A document is stored under such an id, and read back.
  why: An id that was tidied no longer leads to the file or the page that it named.

documents:
  - id: A
    source_id: "KB {{canary}} Übersicht (2nd draft) #4 & 日誌.md"
    content: Tunnel {{canary}} is {{number}} metres long.
script:
  - { fetch: A, or_search: "{{canary}}", expect: { found: true } }
questions:
  - ask: "How long is tunnel {{canary}}, and which source says so?"
    answer: "{{number}} metres"
    sources: [A]
    short_answer: { type: number, value: "{{number}}" }
