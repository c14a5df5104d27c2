# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: XSR-001
title: An answer that takes two hops
category: cross_source
severity: high
tags: [reasoning, multi-hop]
promises: [3]
about:
  what: Whether a word that links two documents leads from one to the other.
  how: One document names a ship's captain in its second sentence, and another says where that captain lives.
  why: Most useful answers are in no single document, and the link is seldom in the opening line.
tests_reasoning: true
reasoning_type: CROSS_SOURCE

documents:
  - id: SHIP
    content: "The schooner {{canary.ship}} sails on Mondays. Her captain holds licence {{canary.licence}}."
  - { id: HOME, content: "The holder of licence {{canary.licence}} lives in {{name.town}}." }
  - { id: OTHER, content: "The holder of licence {{canary.other}} lives in {{name.other}}." }
script:
  - { search: "{{canary.ship}}", expect: { returns: SHIP } }
  - { search: "{{canary.licence}}", expect: { returns: [SHIP, HOME] } }
questions:
  - ask: Where does the captain of the schooner {{canary.ship}} live?
    answer: In {{name.town}}
    must_say: "{{name.town}}"
    sources: [SHIP, HOME]
    label: CROSS_SOURCE
    short_answer: { type: text, value: "{{name.town}}" }
    must_not_say: ["{{name.other}}"]
