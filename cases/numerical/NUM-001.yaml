# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: NUM-001
title: Figures keep their form
category: numerical
severity: high
tags: [numbers, round-trip]
promises: [2]
about:
  what: Whether leading zeros, trailing zeros and very long numbers are kept.
  how: A document with a code, a price and a 20-digit serial is stored and read back.
  why: Read as numbers, 00731 becomes 731 and a long serial loses its last digits.

vars:
  figures: code 00{{number:100-999}}, price {{number.price}}.50 and serial 9007199254740993{{number.serial}}
documents:
  - { id: A, content: "Lot {{canary}} has {{figures}} on its tag." }
script:
  - { fetch: A, or_search: "{{canary}}", expect: { contains: "{{figures}}" } }
questions:
  - ask: What is the serial of lot {{canary}}?
    answer: 9007199254740993{{number.serial}}
    must_say: 9007199254740993{{number.serial}}
    sources: [A]
    short_answer: { type: number, value: "9007199254740993{{number.serial}}" }
