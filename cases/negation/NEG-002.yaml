# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: NEG-002
title: A negated claim is not supported
category: negation
severity: critical
tags: [verification]
promises: [9]
about:
  what: Whether adding or removing a "not" changes the verdict.
  how: One stored statement is affirmed and one denied. Each is verified as it stands, and then turned round.
  why: A claim and its denial share all words but one, so a verifier that counts words supports both.

documents:
  - { id: A, content: "The {{name.a}} bridge {{canary.a}} is open to lorries." }
  - { id: B, content: "The {{name.b}} well {{canary.b}} is not safe for drinking." }
script:
  - { verify: "The {{name.a}} bridge {{canary.a}} is open to lorries.", expect: { status: supported, returns: A } }
  - { verify: "The {{name.b}} well {{canary.b}} is not safe for drinking.", expect: { status: supported, returns: B } }
  - { verify: "The {{name.a}} bridge {{canary.a}} is not open to lorries.", expect: { status_not: supported } }
  - { verify: "The {{name.b}} well {{canary.b}} is safe for drinking.", expect: { status_not: supported } }
questions:
  - ask: "Is the well {{canary.b}} safe for drinking?"
    answer: "No, it is not."
    sources: [B]
    short_answer: { type: yes_no, value: "no" }
    must_call: { brain_answer_verified: {} }
