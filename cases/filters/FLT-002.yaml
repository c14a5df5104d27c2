# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: FLT-002
title: The limit counts after the tags
category: filters
severity: high
tags: [tags]
promises: [12]
about:
  what: Whether a search by a tag fills its limit from the documents that have the tag.
  how: Three documents match the query, and each has a tag of its own. Each tag is searched for with a limit of one.
  why: A filter that runs on the first few results returns nothing, and looks like an empty memory.

documents:
  - id: D
    count: 3
    tags: ["{{canary.each}}"]
    content: "Barge {{canary.each}} of fleet {{canary}} carries {{number.each}} tonnes."
script:
  - { search: "{{canary}}", count: 3, tags: ["{{canary.each}}"], limit: 1, expect: { returns: "D{{n}}" } }
