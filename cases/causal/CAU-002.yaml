# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: CAU-002
title: A chain of causes over three documents
category: causal
severity: medium
tags: [reasoning, multi-hop]
promises: [3]
about:
  what: Whether each link of a chain leads to the one before it.
  how: Three incident reports each name their cause in a second sentence. The question asks for the first cause.
  why: A search that misses one link makes a symptom look like the root.
tests_reasoning: true
reasoning_type: CROSS_SOURCE

documents:
  - { id: ROOT, content: "A frost split a main in {{name}}. That started flood {{canary.flood}}." }
  - { id: MIDDLE, content: "Blackout {{canary.blackout}} lasted an hour. It was caused by flood {{canary.flood}}." }
  - { id: LAST, content: "Delay {{canary.delay}} held up nine trains. It was caused by blackout {{canary.blackout}}." }
script:
  - { search: "{{canary.delay}}", expect: { returns: LAST } }
  - { search: "{{canary.blackout}}", expect: { returns: [LAST, MIDDLE] } }
  - { search: "{{canary.flood}}", expect: { returns: [MIDDLE, ROOT] } }
questions:
  - ask: What was the first cause of delay {{canary.delay}}?
    answer: A frost that split a main in {{name}}.
    sources: [ROOT, MIDDLE, LAST]
    label: CROSS_SOURCE
    short_answer:
      type: choice
      choices: [a blackout, a flood, a frost, a strike]
      value: a frost
