# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: STO-002
title: Documents with one title are kept apart
category: storage
severity: high
tags: [titles]
promises: [1]
about:
  what: Whether a second document with the same title leaves the first alone.
  how: Three documents with different ids and texts are stored under one title, and each is read back.
  why: Titles such as "Meeting notes" repeat. A store that is keyed by title loses all but the last.

documents:
  - id: D
    count: 3
    title: Minutes of the {{canary}} committee
    content: Motion {{canary.each}}, put by {{person.each}}, passed with {{number.each}} votes.
script:
  - { fetch: "D{{n}}", count: 3, or_search: "{{canary.each}}", expect: { found: true } }
questions:
  - ask: "How many votes did motion {{canary.1}} get?"
    answer: "{{number.1}} votes"
    sources: [D1]
    short_answer: { type: number, value: "{{number.1}}" }
