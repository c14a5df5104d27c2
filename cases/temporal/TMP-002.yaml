# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: TMP-002
title: A time keeps its zone
category: temporal
severity: medium
tags: [dates, round-trip]
promises: [2]
about:
  what: Whether dates and times come back as they were written.
  how: A document has a time shortly before midnight with an offset, and is read back.
  why: Converted to UTC, the event moves to another day.

vars:
  time: "{{date}}T23:30:00-05:00"
documents:
  - { id: A, content: "Flight {{canary}} landed at {{time}} in {{name}}." }
script:
  - { fetch: A, or_search: "{{canary}}", expect: { contains: "{{time}}" } }
questions:
  - ask: "On which local date did flight {{canary}} land?"
    answer: "{{date}}"
    sources: [A]
    short_answer: { type: date, value: "{{date}}" }
