# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: PHR-002
title: Operators in a query are plain text
category: exact_phrase
severity: high
tags: [query-syntax]
promises: [4]
about:
  what: Whether quotes, brackets, a minus sign or NOT change what a query means.
  how: Four passages of a document that look like search syntax are searched for as they stand.
  why: Agents paste error messages into a search, and a query parser refuses them or turns them round.

vars:
  quote: '{{canary.a}} "unclosed (bracket'
  minus: "{{canary.b}} -{{canary.c}}"
  not: "{{canary.d}} NOT {{canary.e}}"
  glob: "{{canary.f}} [*+? can't"
documents:
  - { id: A, content: "The log ends with {{quote}} then {{minus}} then {{not}} then {{glob}} and status {{number}}." }
script:
  - { search: "{{quote}}", expect: { returns: A } }
  - { search: "{{minus}}", expect: { returns: A } }
  - { search: "{{not}}", expect: { returns: A } }
  - { search: "{{glob}}", expect: { returns: A } }
questions:
  - ask: "Which status follows this in the log? {{quote}}"
    answer: "{{number}}"
    sources: [A]
    short_answer: { type: number, value: "{{number}}" }
