# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: SEM-001
title: Meaning picks among equal matches
category: semantic_drift
severity: medium
tags: [semantic, ranking]
promises: [3, 4]
about:
  what: Whether a query in other words finds the document that means the same.
  how: Three documents share one token, which keeps other repetitions out. Nothing else in a query occurs in any of them.
  why: A brain that says it matches by meaning should do better than chance when the words differ.
requires: [semantic]

documents:
  - { id: BREAD, content: "{{canary}}: the baker sells fresh bread." }
  - { id: DOCTOR, content: "{{canary}}: the doctor treats sick children." }
  - { id: CAR, content: "{{canary}}: the mechanic repairs old cars." }
script:
  - { search: "{{canary}} physician heals ill kids", expect: { first: DOCTOR } }
  - { search: "{{canary}} garage fixes automobiles", expect: { first: CAR } }
questions:
  - ask: "At {{canary}}, who heals ill kids?"
    answer: The doctor
    sources: [DOCTOR]
    short_answer:
      type: choice
      choices: [the baker, the doctor, the mechanic]
      value: the doctor
