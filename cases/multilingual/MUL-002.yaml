# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: MUL-002
title: Letter case is ignored beyond ASCII
category: multilingual
severity: medium
tags: [unicode, letter-case]
promises: [3]
about:
  what: Whether accented, Cyrillic and Greek words are found in the other letter case.
  how: Each is stored in one case and searched for in the other.
  why: The LIKE and lower() of SQLite fold only a to z.

documents:
  - { id: FR, content: "Le phare {{canary.fr|accented}} compte {{number.fr}} marches." }
  - { id: RU, content: "Маяк {{canary.ru|cyrillic|upper}} виден за {{number.ru}} метров." }
  - { id: EL, content: "Ο φάρος {{canary.el|greek}} έχει {{number.el}} σκαλιά." }
script:
  - { search: "{{canary.fr|accented|upper}}", expect: { returns: FR } }
  - { search: "{{canary.ru|cyrillic}}", expect: { returns: RU } }
  - { search: "{{canary.el|greek|upper}}", expect: { returns: EL } }
questions:
  - ask: "Combien de marches compte le phare {{canary.fr|accented|upper}} ?"
    answer: "{{number.fr}} marches"
    sources: [FR]
    short_answer: { type: number, value: "{{number.fr}}" }
