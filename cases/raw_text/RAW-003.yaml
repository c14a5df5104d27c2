# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: RAW-003
title: Markup and escapes stay text
category: raw_text
severity: high
tags: [markup, round-trip]
promises: [2]
about:
  what: Whether tags, entities, backslashes and quotes are stored as they are.
  how: A line with HTML, JSON, a Windows path and a template placeholder is stored and read back.
  why: Notes about code are full of characters that some layer would like to interpret.

documents:
  - id: A
    content: >-
      Snippet {{canary}}: <b>List<T></b> &amp; {"limit": {{number}}, "name": "O'Neil"}
      in C:\new\table.txt with $1, %s and {{"{{user}}"}}
script:
  - { fetch: A, or_search: "{{canary}}", expect: { content: A } }
questions:
  - ask: "Which path does snippet {{canary}} name?"
    answer: 'C:\new\table.txt'
    sources: [A]
    short_answer: { type: text, value: "C:\\new\\table.txt" }
