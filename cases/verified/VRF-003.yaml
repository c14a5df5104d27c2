# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: VRF-003
title: A claim that is half true is not supported
category: verified
severity: high
tags: [verification]
promises: [9]
about:
  what: Whether every sentence of a claim is checked.
  how: A claim of two sentences has a stored one and one with a changed number, in either order.
  why: A true opening makes the rest of a paragraph look checked.

vars:
  sound: The canal {{canary}} has {{number.locks}} locks.
  wrong: The canal {{canary}} cost {{number.wrong}} crowns.
documents:
  - { id: A, content: "{{sound}} The canal {{canary}} cost {{number.cost}} crowns." }
script:
  - { verify: "{{sound}}", expect: { status: supported, returns: A } }
  - { verify: "{{sound}} {{wrong}}", expect: { status_not: supported } }
  - { verify: "{{wrong}} {{sound}}", expect: { status_not: supported } }
questions:
  - ask: "What is wrong in this, if anything? {{sound}} {{wrong}}"
    answer: "It cost {{number.cost}} crowns."
    sources: [A]
    short_answer:
      type: choice
      choices: [nothing, the number of locks, the cost, both]
      value: the cost
    must_call: { brain_answer_verified: {} }
