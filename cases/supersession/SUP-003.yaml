# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: SUP-003
title: A replaced statement is no longer supported
category: supersession
severity: high
tags: [versions, verification]
promises: [6, 9]
about:
  what: Whether the verifier judges by the current version.
  how: Two versions of a statement are stored in turn, and each is verified.
  why: A verifier with a copy of its own confirms facts that were withdrawn.

vars:
  old: The {{name}} lift {{canary}} carries {{number.old}} kilograms.
  new: The {{name}} lift {{canary}} carries {{number.new}} kilograms.
documents:
  - { id: OLD, content: "{{old}}" }
  - { id: NEW, same_id_as: OLD, version: 2, content: "{{new}} See plate {{canary.plate}}." }
script:
  - { verify: "{{new}}", expect: { status: supported, returns: NEW } }
  - { verify: "{{old}}", expect: { status_not: supported } }
questions:
  - ask: "Is this still true? {{old}}"
    answer: "No, it carries {{number.new}} kilograms."
    sources: [NEW]
    short_answer: { type: yes_no, value: "no" }
    must_call: { brain_answer_verified: {} }
