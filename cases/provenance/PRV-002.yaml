# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: PRV-002
title: A pack quotes exactly and names each source
category: provenance
severity: high
tags: [packs, attribution]
promises: [10]
about:
  what: Whether each item of a pack is an exact part of the document whose id it carries.
  how: Two statements with typographic quotes and double spaces are stored, and a pack on their subject is asked for.
  why: An agent copies quotations and ids from a pack into its answer.

documents:
  - { id: A, content: "{{person.a}} said of trial {{canary}}:  “it lasted {{number}} hours”." }
  - { id: B, content: "Trial {{canary}} –  so {{person.b}} recalls –  was ‘a farce’." }
script:
  - { pack: "{{canary}}", max_tokens: 1000, expect: { returns: [A, B], verbatim: true } }
questions:
  - ask: "Who said how long trial {{canary}} lasted, and in what words?"
    answer: "{{person.a}}: it lasted {{number}} hours."
    sources: [A]
    short_answer: { type: text, value: "{{person.a}}" }
    must_call: { brain_context_pack: { max_tokens: 1000 } }
