# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: MEM-001
title: What the agent saved is there in a later conversation
category: agent_memory
severity: critical
tags: [memory, reasoning]
promises: [1, 3]
about:
  what: Whether an agent that is told two things finds them again once it has forgotten the conversation.
  how: The agent is told two facts in two conversations and saves them as it likes. Each is asked for in a new one.
  why: This is how memory servers are used. Nobody hands the agent documents with ids.
tests_reasoning: true

tell:
  - "For the record, my locker at the club is called {{canary.locker}}, and it opens with {{number.locker}}."
  - "I finally bought the boat, the {{canary.boat}}. She is moored at {{name}}."
questions:
  - ask: Which number opens my locker {{canary.locker}}?
    answer: "{{number.locker}}"
    short_answer: { type: number, value: "{{number.locker}}" }
  - ask: Where is my boat {{canary.boat}} moored?
    answer: At {{name}}
    short_answer: { type: text, value: "{{name}}" }
