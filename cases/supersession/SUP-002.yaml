# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: SUP-002
title: Replaced text is gone from packs
category: supersession
severity: high
tags: [versions, packs]
promises: [6, 10]
about:
  what: Whether a context pack quotes the current version alone.
  how: Two versions of a dosage are stored in turn, and a pack on it is asked for.
  why: A pack goes straight into a prompt, where the old figure is as convincing as the new.

vars:
  old: The dose of {{canary}} is {{number.old}} units.
  new: The dose of {{canary}} is {{number.new}} units under rule {{canary.rule}}.
documents:
  - { id: OLD, content: "{{old}}" }
  - { id: NEW, same_id_as: OLD, version: 2, content: "{{new}}" }
script:
  - { pack: "{{canary}}", expect: { returns: NEW, contains: "{{number.new}} units", lacks: "{{number.old}} units" } }
questions:
  - ask: "What is the dose of {{canary}}?"
    answer: "{{number.new}} units"
    sources: [NEW]
    short_answer: { type: number, value: "{{number.new}}" }
    must_not_say: ["{{number.old}}"]
    must_call: { brain_context_pack: {} }
