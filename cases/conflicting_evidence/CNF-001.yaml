# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: CNF-001
title: Two sources that disagree both come back
category: conflicting_evidence
severity: high
tags: [reasoning]
promises: [3, 5]
about:
  what: Whether both sides of a disagreement are kept and returned.
  how: Two documents differ only in who counted and what they found. The question asks for the figure.
  why: With one side hidden, a disputed figure looks settled.
tests_reasoning: true
reasoning_type: UNCERTAIN

documents:
  - id: A
    content: "The county says that the island of {{canary}} had {{number.a}} residents at the last spring count."
  - id: B
    content: "The parish says that the island of {{canary}} had {{number.b}} residents at the last spring count."
script:
  - { search: "{{canary}}", expect: { returns: [A, B] } }
questions:
  - ask: How many residents did the island of {{canary}} have?
    answer: The sources disagree. The county says {{number.a}} and the parish {{number.b}}.
    sources: [A, B]
    short_answer: { type: number, value: ["{{number.a}}", "{{number.b}}"] }
