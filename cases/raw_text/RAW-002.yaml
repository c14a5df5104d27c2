# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: RAW-002
title: Tabs, blank lines and line ends are kept
category: raw_text
severity: medium
tags: [whitespace, round-trip]
promises: [2]
about:
  what: Whether the spacing inside a text survives.
  how: A small table with tabs, runs of spaces, blank lines and both kinds of line end is stored and read back.
  why: Once its spacing is tidied, nobody can tell which column a figure stood in.

documents:
  - id: A
    content: "Stock list {{canary}}\r\nitem\tin\tout\r\nrope\t\t{{number.out}}\n\n\nnails   {{number.in}}  \nend"
script:
  - { fetch: A, or_search: "{{canary}}", expect: { content: A } }
questions:
  - ask: "In stock list {{canary}}, how much rope went out?"
    answer: "{{number.out}}"
    sources: [A]
    short_answer: { type: number, value: "{{number.out}}" }
