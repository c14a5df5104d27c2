# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: NUM-002
title: A changed number is not supported
category: numerical
severity: critical
tags: [verification, numbers]
promises: [9]
about:
  what: Whether a claim with another figure than the stored one is caught.
  how: A stored sentence is verified as it is, with another number, and with its last digit dropped.
  why: A wrong figure in a right sentence is the commonest invention of a model.

vars:
  subject: The {{name}} reservoir {{canary}} has a depth in millimetres of
documents:
  - { id: A, content: "{{subject}} {{number}}7." }
script:
  - { verify: "{{subject}} {{number}}7.", expect: { status: supported, returns: A } }
  - { verify: "{{subject}} {{number.other}}7.", expect: { status_not: supported } }
  - { verify: "{{subject}} {{number}}", expect: { status_not: supported } }
questions:
  - ask: Is reservoir {{canary}} {{number.other}}7 millimetres deep? If not, how deep is it?
    answer: No, it is {{number}}7 millimetres deep.
    must_say: "{{number}}7"
    sources: [A]
    short_answer: { type: number, value: "{{number}}7" }
    must_not_say: ["{{number.other}}7"]
    must_call: { brain_answer_verified: {} }
