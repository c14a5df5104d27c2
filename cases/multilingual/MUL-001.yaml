# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: MUL-001
title: Words in other scripts are found
category: multilingual
severity: high
tags: [unicode, tokenising]
promises: [3]
about:
  what: Whether Russian, Arabic, Hindi and Korean words find their documents.
  how: A sentence in each language holds a fresh word in its own script, which is searched for.
  why: A tokeniser that knows only a to z indexes nothing of them.

documents:
  - { id: RU, content: "Склад {{canary.ru|cyrillic}} вмещает {{number.ru}} ящиков." }
  - { id: AR, content: "يتسع مخزن {{canary.ar|arabic}} لعدد {{number.ar}} صندوق." }
  - { id: HI, content: "गोदाम {{canary.hi|devanagari}} में {{number.hi}} बक्से हैं।" }
  - { id: KO, content: "창고 {{canary.ko|hangul}} 안에는 상자가 {{number.ko}}개 있다." }
script:
  - { search: "{{canary.ru|cyrillic}}", expect: { returns: RU } }
  - { search: "{{canary.ar|arabic}}", expect: { returns: AR } }
  - { search: "{{canary.hi|devanagari}}", expect: { returns: HI } }
  - { search: "{{canary.ko|hangul}}", expect: { returns: KO } }
questions:
  - ask: "How many boxes does the warehouse {{canary.ru|cyrillic}} hold?"
    answer: "{{number.ru}} boxes"
    sources: [RU]
    short_answer: { type: number, value: "{{number.ru}}" }
