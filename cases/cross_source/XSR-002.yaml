# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: XSR-002
title: A total over five documents
category: cross_source
severity: high
tags: [reasoning, aggregation]
promises: [3]
about:
  what: Whether every document on a subject comes back, and not only the best few.
  how: Five deliveries to one depot stand in five documents. The question asks for their sum.
  why: A total over some of the evidence is wrong and looks right.
tests_reasoning: true
reasoning_type: CROSS_SOURCE

documents:
  - { id: A, content: "On Monday depot {{canary}} took in 120 barrels." }
  - { id: B, content: "A lorry from {{name.b}} brought 45 barrels to {{canary}}." }
  - { id: C, content: "{{person}} signed for 210 barrels at {{canary}}, late at night." }
  - { id: D, content: "Friday's train left another 18 barrels outside {{canary}}." }
  - { id: E, content: "Last came a barge, with 300 barrels bound for {{canary}}." }
script:
  - { search: "{{canary}}", expect: { returns: [A, B, C, D, E] } }
questions:
  - ask: How many barrels reached depot {{canary}} in all?
    answer: 693 barrels
    must_say: "693"
    sources: [A, B, C, D, E]
    label: CROSS_SOURCE
    short_answer: { type: number, value: "693" }
