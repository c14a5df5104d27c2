# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: IDN-002
title: Paths, addresses and symbols are found whole
category: identifier
severity: medium
tags: [query-syntax, tokenising]
promises: [3, 4]
about:
  what: Whether an identifier with dots, slashes, colons or an at sign finds its document.
  how: A path, a mail address and a qualified symbol are each searched for as they were written.
  why: To a query parser a colon names a field, and an agent that works on code searches for little else.

vars:
  path: src/{{canary.a}}/retry_policy.ts
  mail: "{{canary.b}}@example.org"
  symbol: "{{canary.c}}::Pool::drain"
documents:
  - { id: A, content: "The file {{path}} has {{number}} lines. Write to {{mail}} before you change {{symbol}} in it." }
script:
  - { search: "{{path}}", expect: { returns: A } }
  - { search: "{{mail}}", expect: { returns: A } }
  - { search: "{{symbol}}", expect: { returns: A } }
questions:
  - ask: "Whom should I write to before I change {{symbol}}?"
    answer: "{{mail}}"
    sources: [A]
    short_answer: { type: text, value: "{{mail}}" }
