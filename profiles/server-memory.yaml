# yaml-language-server: $schema=../schemas/profile.schema.json
# The knowledge-graph server of the MCP project. A document is an entity with one observation.
connect:
  package: "@modelcontextprotocol/server-memory@2026.8.31"
  env: { MEMORY_FILE_PATH: "{{tmp}}/memory.jsonl" }
# It rewrites one file without a lock, so repetitions side by side would lose each other's writes.
concurrency: 1
# It has no index to wait for.
index_wait_s: 0
ops:
  ingest:
    tool: create_entities
    args:
      entities: [{ name: "{{source_id}}", entityType: document, observations: ["{{content}}"] }]
    # The reply lists what was created, so an empty list says that the name is taken.
    when: { duplicate: '^\[\]$' }
  search:
    tool: search_nodes
    args: { query: "{{query}}" }
    items: entities
    fields: { id: name, text: observations }
  fetch:
    tool: open_nodes
    args: { names: ["{{id}}"] }
    items: entities
    fields: { id: name, text: observations }
  delete:
    tool: delete_entities
    args: { entityNames: ["{{id}}"] }
