# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: LST-001
title: A listing has every document
category: listing
severity: high
tags: [lists]
promises: [1]
about:
  what: Whether the pages of a listing together hold every stored document.
  how: Thirty documents are stored, and the listing is followed to its last page.
  why: An export or a backup that misses a page loses documents without a sign.

documents:
  - { id: D, count: 30, content: "Locker {{canary.each}} opens with {{number.each}}." }
script:
  - { list: true, expect: { returns: D } }
