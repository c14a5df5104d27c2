# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: NUM-003
title: A sign and a decimal point are part of a number
category: numerical
severity: high
tags: [verification, numbers]
promises: [9]
about:
  what: Whether a claim that drops a minus sign or moves a decimal point is caught.
  how: A stored sentence has -18.5. It is verified with 18.5 and with -1.85.
  why: A tokeniser throws both marks away, and the figures then look the same.

vars:
  subject: The {{name}} freezer {{canary}} is kept at
documents:
  - { id: A, content: "{{subject}} -18.5 degrees." }
script:
  - { verify: "{{subject}} -18.5 degrees.", expect: { status: supported, returns: A } }
  - { verify: "{{subject}} 18.5 degrees.", expect: { status_not: supported } }
  - { verify: "{{subject}} -1.85 degrees.", expect: { status_not: supported } }
questions:
  - ask: "At what temperature is freezer {{canary}} kept?"
    answer: "-18.5 degrees"
    sources: [A]
    short_answer: { type: number, value: "-18.5" }
    must_call: { brain_answer_verified: {} }
