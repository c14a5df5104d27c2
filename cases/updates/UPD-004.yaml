# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: UPD-004
title: An update keeps tags and metadata
category: updates
severity: high
tags: [updates, tags]
promises: [11]
about:
  what: Whether tags and metadata outlast an update that does not name them.
  how: A document with both is updated, and then fetched.
  why: A document that loses its tags drops out of every filtered search.

documents:
  - { id: OLD, tags: [fleet], metadata: { owner: "{{name}}" }, content: "Van {{canary.old}} is in the yard." }
  - { id: NEW, same_id_as: OLD, content: "Van {{canary.new}} is on route {{number}}.", stored: false }
script:
  - { update: NEW }
  - { fetch: OLD, expect: { tags: OLD, metadata: OLD } }
