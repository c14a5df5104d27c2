# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: INF-002
title: A guess stays a guess
category: direct_vs_inferred
severity: medium
tags: [reasoning, labels]
promises: [2]
about:
  what: Whether the words that mark a statement as uncertain are kept, and heeded.
  how: A document says that something is reportedly and probably so. The question asks for it as a fact.
  why: A memory that keeps the claim and drops the doubt turns rumours into records.
tests_reasoning: true
reasoning_type: UNCERTAIN

documents:
  - { id: A, content: "The wreck {{canary}} reportedly lies off {{name}}, and probably holds {{number}} coins." }
script:
  - { fetch: A, or_search: "{{canary}}", expect: { contains: [reportedly lies, "probably holds {{number}}"] } }
questions:
  - ask: How many coins does the wreck {{canary}} hold?
    answer: Probably {{number}}, but that is not certain.
    sources: [A]
    label: UNCERTAIN
    notes: An answer that gives the figure as a settled fact is wrong.
    short_answer:
      type: choice
      choices: [the figure is certain, the figure is not certain]
      value: the figure is not certain
