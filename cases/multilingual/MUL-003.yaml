# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: MUL-003
title: A word is found in text without spaces
category: multilingual
severity: medium
tags: [unicode, tokenising]
promises: [3]
about:
  what: Whether a name in the middle of a Chinese or Japanese sentence finds it.
  how: Each sentence holds a fresh word with no space on either side, which is searched for.
  why: A tokeniser that splits at spaces takes the whole sentence for one word.

documents:
  - { id: ZH, content: "这座名叫{{canary.zh|han}}的桥全长{{number.zh}}米。" }
  - { id: JA, content: "この町の{{canary.ja|han}}という寺には{{number.ja}}段の石段がある。" }
script:
  - { search: "{{canary.zh|han}}", expect: { returns: ZH } }
  - { search: "{{canary.ja|han}}", expect: { returns: JA } }
questions:
  - ask: "{{canary.zh|han}} 这座桥有多长？"
    answer: "{{number.zh}} 米"
    sources: [ZH]
    short_answer: { type: number, value: "{{number.zh}}" }
