# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: LST-003
title: A listing stays in its domain
category: listing
severity: critical
tags: [lists, domains]
promises: [8]
about:
  what: Whether the ids of one domain show in the listing of another.
  how: A document is stored in brain-test-b. That domain is listed, and so is brain-test.
  why: A domain is often one user or one customer.

documents:
  - { id: A, domain: brain-test-b, content: "The account {{canary}} holds {{number}} crowns." }
script:
  - { list: true, domain: brain-test-b, expect: { returns: A } }
  - { list: true, expect: { omits: A } }
