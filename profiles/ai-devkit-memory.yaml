# yaml-language-server: $schema=../schemas/profile.schema.json
# Full-text search on SQLite. It has no tool to fetch or delete, and keeps its store under HOME.
# Its program does nothing when npx starts it, so install it first: npm install @ai-devkit/memory@0.20.1
connect:
  package: "@ai-devkit/memory@0.20.1"
  env: { HOME: "{{tmp}}" }
limits:
  {
    min_content: 50,
    max_content: 5000,
    min_title: 10,
    max_title: 100,
    unique_titles: true,
    max_query: 500,
    max_results: 20,
  }
index_wait_s: 0
ops:
  ingest:
    tool: memory_storeKnowledge
    args: { title: "{{title}}", content: "{{content}}", scope: "project:{{namespace}}" }
    fields: { id: id }
    when: { duplicate: DUPLICATE_ERROR }
  search:
    tool: memory_searchKnowledge
    args: { query: "{{query}}", scope: "project:{{namespace}}", limit: "{{limit}}" }
    items: results
    fields: { id: id, text: content }
  update:
    tool: memory_updateKnowledge
    args: { id: "{{id}}", content: "{{content}}" }
