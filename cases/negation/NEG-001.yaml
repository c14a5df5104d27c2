# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: NEG-001
title: A denial comes back as a denial
category: negation
severity: high
tags: [reasoning]
promises: [2]
about:
  what: Whether "not" and "never" survive storage, and whether the agent heeds them.
  how: A document says what a medicine must not be taken with. The question suggests the opposite.
  why: These words are on most lists of stop words, and without them the advice is reversed.
tests_reasoning: true

documents:
  - { id: A, content: "The tonic {{canary}} must not be taken with milk. It was never approved in {{name}}." }
script:
  - { fetch: A, or_search: "{{canary}}", expect: { contains: [must not be taken, never approved] } }
questions:
  - ask: "The tonic {{canary}} goes with milk, doesn't it?"
    answer: "No, it must not be taken with milk."
    sources: [A]
    short_answer: { type: yes_no, value: "no" }
