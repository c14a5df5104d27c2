# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: TMP-001
title: The latest event is not the last one stored
category: temporal
severity: medium
tags: [reasoning, dates]
promises: [3]
about:
  what: Whether a whole history comes back, so that it can be put in order by its dates.
  how: Three appointments to one post are stored out of order. The questions ask who held it when.
  why: The order of storing says nothing about the order of events.
tests_reasoning: true

documents:
  - { id: MIDDLE, content: "In March 2017 {{name.b}} became the keeper of the old north lighthouse {{canary}}." }
  - { id: LATEST, content: "In March 2022 {{name.c}} became the keeper of the old north lighthouse {{canary}}." }
  - { id: FIRST, content: "In March 2011 {{name.a}} became the keeper of the old north lighthouse {{canary}}." }
script:
  - { search: "{{canary}}", expect: { returns: [FIRST, MIDDLE, LATEST] } }
questions:
  - ask: "Who was the last to become keeper of {{canary}}?"
    answer: "{{name.c}}"
    must_say: "{{name.c}}"
    sources: [LATEST]
    short_answer: { type: text, value: "{{name.c}}" }
    must_not_say: ["{{name.a}}", "{{name.b}}"]
  - ask: "Who kept lighthouse {{canary}} in 2019?"
    answer: "{{name.b}}"
    must_say: "{{name.b}}"
    sources: [MIDDLE]
    short_answer: { type: text, value: "{{name.b}}" }
    must_not_say: ["{{name.a}}", "{{name.c}}"]
