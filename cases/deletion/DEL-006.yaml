# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: DEL-006
title: An id like a path or an address can be deleted
category: deletion
severity: high
tags: [deletion, ids]
promises: [7]
about:
  what: Whether an id with slashes, colons and dots names its document in a delete, as it does in a write.
  how: Two documents with such ids are stored, read, deleted and read again.
  why: An id that becomes part of a URL or a file name in one tool alone leaves a document that nobody can remove.

documents:
  - {
      id: A,
      source_id: "{{canary.folder}}/{{canary.file}}.md",
      content: "Crane {{canary.a}} lifts {{number.a}} kilos.",
    }
  - {
      id: B,
      source_id: "https://example.com/{{canary.page}}",
      content: "The mill {{canary.b}} has {{number.b}} looms.",
    }
script:
  - { fetch: A, or_search: "{{canary.a}}", expect: { found: true } }
  - { delete: A }
  - { delete: B }
  - { fetch: A, or_search: "{{canary.a}}", expect: { found: false } }
  - { fetch: B, or_search: "{{canary.b}}", expect: { found: false } }
