# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: CNF-002
title: A pack holds both sides
category: conflicting_evidence
severity: high
tags: [reasoning, packs]
promises: [10]
about:
  what: Whether a context pack with room to spare includes evidence that disagrees.
  how: Two inspections of one boiler reach opposite results, and a pack on that boiler is asked for.
  why: An agent that is handed only the best match never learns of the dispute.
tests_reasoning: true
reasoning_type: UNCERTAIN

vars:
  passed: "{{person.a}} found boiler {{canary}} sound."
  failed: Boiler {{canary}} is cracked, says {{person.b}}.
documents:
  - { id: A, content: "{{passed}}" }
  - { id: B, content: "{{failed}}" }
script:
  - { pack: "{{canary}}", max_tokens: 1000, expect: { returns: [A, B], contains: ["{{passed}}", "{{failed}}"] } }
questions:
  - ask: "Is boiler {{canary}} sound?"
    answer: "It is disputed: {{passed}} {{failed}}"
    sources: [A, B]
    short_answer:
      type: choice
      choices: [sound, not sound, disputed]
      value: disputed
    must_call: { brain_context_pack: { max_tokens: 1000 } }
