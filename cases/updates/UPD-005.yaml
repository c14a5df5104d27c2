# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: UPD-005
title: An update keeps the title
category: updates
severity: medium
tags: [updates, titles]
promises: [11]
about:
  what: Whether a title outlasts an update that does not name it.
  how: A document with a title is updated, and then fetched.
  why: An update that is written as a delete and a new write loses whatever it was not given.

documents:
  - { id: OLD, title: "Allotment {{canary}}", content: "Plot {{canary.old}} lies fallow." }
  - { id: NEW, same_id_as: OLD, content: "Plot {{canary.new}} grows {{number}} beans.", stored: false }
script:
  - { update: NEW }
  - { fetch: OLD, expect: { title: OLD } }
