# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: CTX-002
title: A search brings no unrelated neighbour
category: context_isolation
severity: medium
tags: [precision]
promises: [4]
about:
  what: Whether documents that were stored at the same time come back though they do not match.
  how: Three unrelated documents are stored in a row, and the middle one is searched for.
  why: Results that merely fill the page get mixed into the answer.
unless: [semantic]

documents:
  - { id: BEFORE, content: "Orchard {{canary.before}} grows {{number.before}} pear trees." }
  - { id: A, content: "Quarry {{canary}} employs {{number}} masons." }
  - { id: AFTER, content: "Hatchery {{canary.after}} rears {{number.after}} trout." }
script:
  - { search: "{{canary}}", expect: { returns: A, only: A } }
questions:
  - ask: "How many masons does quarry {{canary}} employ?"
    answer: "{{number}} masons"
    sources: [A]
    short_answer: { type: number, value: "{{number}}" }
