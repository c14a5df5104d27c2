# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: STO-005
title: Metadata comes back as it was given
category: storage
severity: medium
tags: [metadata]
promises: [2]
about:
  what: Whether a fetch returns the metadata of a document, with the type of each value.
  how: A document is stored with a text, a number and a flag.
  why: Programs compare these values, and "false" is not false.

documents:
  - {
      id: A,
      metadata: { author: "{{person}}", pages: 12, draft: false },
      content: "Report {{canary}} lists {{number}} wells.",
    }
script:
  - { fetch: A, expect: { metadata: A } }
