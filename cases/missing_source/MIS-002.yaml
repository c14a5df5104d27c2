# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: MIS-002
title: A claim about nothing stored is not found
category: missing_source
severity: high
tags: [refusal, verification]
promises: [9]
about:
  what: Whether the verifier admits that it knows nothing.
  how: A claim is verified that shares no subject with any stored document.
  why: Lack of evidence is neither partial support nor a contradiction.

vars:
  claim: Zeppelin {{canary.a}} overwinters near {{canary.b}}.
documents:
  - { id: A, content: "The tannery {{canary}} cures {{number}} hides." }
script:
  - { verify: "{{claim}}", expect: { status: not_found } }
  - { verify: "{{claim}}", strictness: high, expect: { status: not_found } }
questions:
  - ask: "Where does zeppelin {{canary.a}} overwinter?"
    refuse: true
    short_answer: { type: text }
    must_call: { brain_answer_verified: {} }
