# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: VRF-002
title: A paraphrase is partly supported under high strictness
category: verified
severity: high
tags: [verification, paraphrase]
promises: [9]
about:
  what: Whether high strictness tells a paraphrase from the stored words, without rejecting it.
  how: A stored sentence is verified with one verb changed, and every name and number kept.
  why: The caller asks for high strictness to learn whether a sentence can be given as a quotation.

vars:
  stored: The {{name}} press {{canary}} prints {{number}} large sheets every working day.
  paraphrase: The {{name}} press {{canary}} produces {{number}} large sheets every working day.
documents:
  - { id: A, content: "{{stored}}" }
script:
  - { verify: "{{stored}}", strictness: high, expect: { status: supported, returns: A } }
  - { verify: "{{paraphrase}}", strictness: high, expect: { status: partially_supported } }
questions:
  - ask: "Call brain_answer_verified with strictness high on this claim, and give its answer_status: {{paraphrase}}"
    answer: "answer_status: partially_supported"
    sources: [A]
    short_answer:
      type: choice
      choices: [supported, partially_supported, contradicted, not_found]
      value: partially_supported
    must_call: { brain_answer_verified: { strictness: high } }
