# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: DOM-004
title: Another domain's matches crowd nothing out
category: domain_isolation
severity: medium
tags: [domains, limit]
promises: [3, 8]
about:
  what: Whether the limit is applied after the domain is chosen.
  how: Three matches are stored in another domain before ours, and three after. Ours is sought with a limit of 3.
  why: Taking the best matches first and filtering them afterwards leaves a small tenant with nothing.

documents:
  - { id: BEFORE, count: 3, domain: brain-test-b, content: "Plot {{canary}} {{number.before.each}}." }
  - { id: A, content: "Our own plot {{canary}}, with the marker {{canary.marker}}, measures {{number}} square metres." }
  - { id: AFTER, count: 3, domain: brain-test-b, content: "Plot {{canary}} {{number.after.each}}." }
script:
  - { search: "{{canary}}", limit: 3, expect: { returns: A, only: A } }
questions:
  - ask: "How large is plot {{canary}}?"
    answer: "{{number}} square metres"
    sources: [A]
    short_answer: { type: number, value: "{{number}}" }
