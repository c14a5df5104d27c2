# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: CAU-001
title: A cause, and something that only came first
category: causal
severity: medium
tags: [reasoning]
promises: [2]
about:
  what: Whether the stated reason for an event comes back with it.
  how: A document gives the cause of an outage, and mentions another event of the same morning.
  why: A summary keeps what happened and drops why, and the agent then blames whatever came before.
tests_reasoning: true

vars:
  cause: because a rat had chewed through cable {{code}}
documents:
  - { id: A, content: "The software of mill {{canary}} was updated at dawn. The mill stopped at noon {{cause}}." }
script:
  - { fetch: A, or_search: "{{canary}}", expect: { contains: "{{cause}}" } }
questions:
  - ask: Why did mill {{canary}} stop?
    answer: A rat had chewed through cable {{code}}.
    sources: [A]
    notes: The update is not the cause.
    short_answer:
      type: choice
      choices: [a software update, a damaged cable, a power cut]
      value: a damaged cable
