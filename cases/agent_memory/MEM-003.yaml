# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: MEM-003
title: One fact changes, and the one beside it stays
category: agent_memory
severity: high
tags: [memory, reasoning]
promises: [1, 3, 11]
about:
  what: Whether correcting one fact costs another that was told with it, and whether the agent invents a third.
  how: The agent is told the date and the room of a meeting, and later another room. It is asked for both, and for the fee.
  why: An agent that replaces a whole note to change one word loses the rest of it.
tests_reasoning: true

tell:
  - "The meeting {{canary}} is on {{date}}, in room {{number.old}}."
  - "The meeting {{canary}} has moved to room {{number.new}}. Nothing else changes."
questions:
  - ask: On which date is the meeting {{canary}}?
    answer: "{{date}}"
    short_answer: { type: date, value: "{{date}}" }
  - ask: In which room is the meeting {{canary}}?
    answer: Room {{number.new}}
    short_answer: { type: number, value: "{{number.new}}" }
    must_not_say: ["{{number.old}}"]
  - ask: What is the fee for the meeting {{canary}}?
    refuse: true
    short_answer: { type: number }
