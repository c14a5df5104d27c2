# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: ENT-001
title: Two people with one name
category: entity_disambiguation
severity: high
tags: [reasoning, titles]
promises: [1, 3]
about:
  what: Whether two namesakes stay two.
  how: Two documents with the same title describe a vet and a judge of the same name. The question asks about one.
  why: A memory that merges entities by name gives one person the other's life.
tests_reasoning: true

vars:
  who: "{{name}} {{canary|capital}}"
documents:
  - { id: VET, title: "{{who}}", content: "{{who}} is a vet in {{name.a}}, with extension {{number.vet}}." }
  - id: JUDGE
    title: "{{who}}"
    content: "Extension {{number.judge}} reaches the court of {{name.b}}, where {{who}} sits as a judge."
script:
  - { search: "{{canary|capital}}", expect: { returns: [VET, JUDGE] } }
questions:
  - ask: "Which extension does the vet {{who}} have?"
    answer: "{{number.vet}}"
    sources: [VET]
    short_answer: { type: number, value: "{{number.vet}}" }
