# yaml-language-server: $schema=../schemas/profile.schema.json
# Values by key on SQLite. A key is unique across channels, so a channel is not a domain.
connect:
  package: mcp-memory-keeper@0.14.1
  env: { DATA_DIR: "{{tmp}}" }
limits: { id_pattern: '^[\w./:-]+$' }
index_wait_s: 0
ops:
  ingest:
    tool: context_save
    args: { key: "{{source_id}}", value: "{{content}}" }
  search:
    tool: context_search
    args: { query: "{{query}}", limit: "{{limit}}", includeMetadata: true }
    items: items
    fields: { id: key, text: value }
    when: { missing: ^No results found }
  fetch:
    tool: context_get
    args: { key: "{{id}}", includeMetadata: true }
    items: items
    fields: { id: key, text: value }
    when: { missing: ^No matching context found }
  update:
    tool: context_batch_update
    args: { updates: [{ key: "{{id}}", value: "{{content}}" }] }
    fields: { updated: results.0.updated }
  delete:
    tool: context_batch_delete
    args: { keys: ["{{id}}"] }
    fields: { deleted: results.0.deleted }
