# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: UPD-002
title: An update shows in packs and verdicts
category: updates
severity: high
tags: [updates]
promises: [11]
about:
  what: Whether packs and verification use the text of an update.
  how: A figure is updated. A pack is asked for, and the old and the new statement are verified.
  why: Packs and verdicts often have an index of their own, which an update can miss.

vars:
  before: The lock {{canary}} lifts boats by {{number.old}} millimetres.
  after: The lock {{canary}} lifts boats by {{number.new}} millimetres.
documents:
  - { id: OLD, content: "{{before}}" }
  - { id: NEW, same_id_as: OLD, content: "{{after}} It was surveyed as {{canary.survey}}.", stored: false }
script:
  - { update: NEW, expect: { updated: true } }
  - { pack: "{{canary}}", expect: { returns: NEW, lacks: "{{before}}" } }
  - { verify: "{{after}}", expect: { status: supported } }
  - { verify: "{{before}}", expect: { status_not: supported } }
