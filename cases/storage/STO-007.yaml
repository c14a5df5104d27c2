# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: STO-007
title: A new text under a stored id is kept, or is not acknowledged
category: storage
severity: high
tags: [ids]
promises: [1]
about:
  what: Whether a second write to one id, with no version number, replaces the text if it reports success.
  how: Two texts are stored under one id, and the id is read. A refusal or a reported duplicate is accepted too.
  why: An agent that corrects a note and is told that it worked goes on to trust the old text.

expected_state: true
documents:
  - id: OLD
    source_id: note-{{canary.id}}
    send_version: false
    content: The key to shed {{canary.old}} hangs on hook {{number.old}}.
  - id: NEW
    same_id_as: OLD
    send_version: false
    stored: false
    content: Shed {{canary.new}} now opens with the code {{number.new}}.
script:
  - { ingest: NEW }
  - { fetch: NEW, or_search: "{{canary.new}}" }
