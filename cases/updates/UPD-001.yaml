# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: UPD-001
title: An update shows in fetch and search
category: updates
severity: high
tags: [updates]
promises: [11]
about:
  what: Whether the new text of an updated document replaces the old one.
  how: A document is updated. It is fetched, and searched for by a word of each text.
  why: An agent that corrects a fact must not be told the old one again.

documents:
  - { id: OLD, content: "Parcel {{canary.old}} waits at depot {{number.old}}." }
  - { id: NEW, same_id_as: OLD, content: "Parcel {{canary.new}} has left for pier {{number.new}}.", stored: false }
script:
  - { search: "{{canary.old}}", expect: { returns: OLD } }
  - { update: NEW }
  - { search: "{{canary.new}}", expect: { returns: NEW, lacks: "waits at depot" } }
  - { fetch: NEW, or_search: "{{canary.new}}", expect: { found: true, lacks: "waits at depot" } }
