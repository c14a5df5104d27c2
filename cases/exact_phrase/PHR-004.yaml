# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: PHR-004
title: A word is found wherever it stands
category: exact_phrase
severity: medium
tags: [tokenising]
promises: [3]
about:
  what: Whether a word is found at either end of a text, inside brackets or quotes, and in a code block.
  how: One document has a different word in each of these places, and each is searched for.
  why: An index that splits only at spaces, or skips code, misses words that a reader plainly sees.

documents:
  - id: A
    content: |-
      {{canary.first}} is the pier ({{canary.bracket}}), which locals call “{{canary.quote}}”.
      ```
      moor {{canary.code}} {{number}}
      ```
      Signed {{canary.last}}
script:
  - { search: "{{canary.first}}", expect: { returns: A } }
  - { search: "{{canary.bracket}}", expect: { returns: A } }
  - { search: "{{canary.quote}}", expect: { returns: A } }
  - { search: "{{canary.code}}", expect: { returns: A } }
  - { search: "{{canary.last}}", expect: { returns: A } }
questions:
  - ask: "Which number follows {{canary.code}} in the moor command?"
    answer: "{{number}}"
    sources: [A]
    short_answer: { type: number, value: "{{number}}" }
