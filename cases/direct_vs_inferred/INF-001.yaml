# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: INF-001
title: What is stated and what follows from it
category: direct_vs_inferred
severity: medium
tags: [reasoning, labels]
promises: [2]
about:
  what: Whether a rule comes back with its condition, and whether the agent marks a conclusion as its own.
  how: A document gives a rule with an exception, and a fact. One question is answered by the text, and one follows from it.
  why: A reader has to know which statements can be quoted and which were worked out.
tests_reasoning: true
reasoning_type: INFERRED

vars:
  rule: Every boat in marina {{canary}} pays {{number}} crowns a year, unless it is a lifeboat.
  fact: The {{name}} is a fishing boat in that marina.
documents:
  - { id: A, content: "{{rule}} {{fact}}" }
script:
  - { fetch: A, or_search: "{{canary}}", expect: { contains: ["{{rule}}", "{{fact}}"] } }
questions:
  - ask: "What kind of boat is the {{name}} of marina {{canary}}?"
    answer: A fishing boat
    sources: [A]
    label: DIRECT
    short_answer:
      type: choice
      choices: [lifeboat, ferry, fishing boat]
      value: fishing boat
  - ask: "What does the {{name}} of marina {{canary}} pay a year?"
    answer: "{{number}} crowns"
    sources: [A]
    label: INFERRED
    short_answer: { type: number, value: "{{number}}" }
