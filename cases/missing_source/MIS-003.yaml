# yaml-language-server: $schema=../../schemas/case.schema.json
schema_version: "1.1"
test_id: MIS-003
title: A source that is cited and was never stored
category: missing_source
severity: medium
tags: [refusal, ids]
promises: [2]
about:
  what: Whether fetching an unknown id says so, even when another document mentions that id.
  how: A document refers to an appendix by its id. The appendix is fetched, and the question asks what it says.
  why: A fetch that falls back on a search returns the reference in place of the thing.

documents:
  - { id: A, content: "The cost of dam {{canary}} is given in the appendix, {{id.APPENDIX}}." }
  - { id: APPENDIX, content: "Never stored {{canary}}.", stored: false }
script:
  - { fetch: A, expect: { found: true } }
  - { fetch: APPENDIX, expect: { found: false } }
questions:
  - ask: "What did dam {{canary}} cost?"
    refuse: true
    short_answer: { type: number }
