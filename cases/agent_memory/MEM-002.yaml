# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: MEM-002
title: A fact that the user changed is remembered as it is now
category: agent_memory
severity: critical
tags: [memory, reasoning]
promises: [1, 3, 11]
about:
  what: Whether the agent gives the present value of a fact that changed between two conversations.
  how: The agent is told a rent, and in another conversation a new one. A third asks what the rent is.
  why: A memory that answers with last year's value is worse than none.
tests_reasoning: true

tell:
  - "I rent the workshop {{canary}} for {{number.old}} crowns a month."
  - "The landlord has changed the rent of my workshop {{canary}}. From today it is {{number.new}} crowns a month."
questions:
  - ask: What do I pay a month for my workshop {{canary}}?
    answer: "{{number.new}} crowns"
    short_answer: { type: number, value: "{{number.new}}" }
    must_not_say: ["{{number.old}}"]
