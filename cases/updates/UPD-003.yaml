# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: UPD-003
title: An update changes no other document
category: updates
severity: critical
tags: [updates, ids]
promises: [11]
about:
  what: Whether an update leaves other documents as they were.
  how: Of two documents, one id is the start of the other. The one with the shorter id is updated.
  why: An update that names one text must not cost the user another.

documents:
  - { id: OTHER, source_id: "KB-{{canary}}-plot-12", content: "Plot {{canary.other}} grows {{number.other}} leeks." }
  - { id: OLD, source_id: "KB-{{canary}}-plot-1", content: "Plot {{canary.old}} lies fallow." }
  - { id: NEW, same_id_as: OLD, content: "Plot {{canary.new}} grows {{number.new}} beans.", stored: false }
script:
  - { update: NEW }
  - { fetch: NEW, expect: { content: NEW } }
  - { fetch: OTHER, expect: { content: OTHER } }
