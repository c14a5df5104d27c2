# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: PHR-003
title: A word is found in any letter case
category: exact_phrase
severity: high
tags: [letter-case, smoke]
promises: [3]
about:
  what: Whether letter case matters to a search.
  how: A word stored in small letters is sought in capitals, and the other way round.
  why: Nobody remembers how a name was capitalised when it was stored.

documents:
  - { id: A, content: "The buoy {{canary.a}} weighs {{number.a}} kilograms." }
  - { id: B, content: "The beacon {{canary.b|upper}} flashes {{number.b}} times a night." }
script:
  - { search: "{{canary.a|upper}}", expect: { returns: A } }
  - { search: "{{canary.b}}", expect: { returns: B } }
  - { search: "{{canary.b|capital}}", expect: { returns: B } }
questions:
  - ask: "What does the buoy {{canary.a|upper}} weigh?"
    answer: "{{number.a}} kilograms"
    sources: [A]
    short_answer: { type: number, value: "{{number.a}}" }
