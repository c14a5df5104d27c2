# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: STO-004
title: Tags come back as they were given
category: storage
severity: medium
tags: [tags]
promises: [2]
about:
  what: Whether a fetch returns the tags of a document.
  how: A document is stored with tags that hold a comma, a space, capitals and another script.
  why: Tags that are joined into one text, or tidied, no longer match a filter.

documents:
  - { id: A, tags: ["Smith, Jane", "to do", "概要"], content: "Folder {{canary}} holds {{number}} letters." }
script:
  - { fetch: A, expect: { tags: A } }
