# yaml-language-server: $schema=../schemas/profile.schema.json
# Verbatim "drawers" on Chroma, searched by meaning. A domain is a wing.
connect:
  pypi: mempalace==3.11.0
  with: ["tokenizers<1"]
  bin: mempalace-mcp
  env: { MEMPALACE_PALACE_PATH: "{{tmp}}/palace", MEMPALACE_CONFIG_DIR: "{{tmp}}", ANONYMIZED_TELEMETRY: "False" }
concurrency: 2
capabilities: { semantic: true }
limits: { max_content: 100000 }
index_wait_s: 0
ops:
  ingest:
    tool: mempalace_add_drawer
    args: { wing: "{{namespace}}", room: notes, content: "{{content}}" }
    fields: { id: drawer_id }
    when: { duplicate: '"reason":\s*"already_exists"' }
  search:
    tool: mempalace_search
    args: { query: "{{query}}", wing: "{{namespace}}", limit: "{{limit}}" }
    items: results
    fields: { id: drawer_id, text: text }
    when: { missing: '^\{\s*"error":\s*"No palace found' }
  fetch:
    tool: mempalace_get_drawer
    args: { drawer_id: "{{id}}" }
    fields: { text: content }
    when: { missing: '^\{\s*"error":\s*"(Drawer not|No palace) found' }
  update:
    tool: mempalace_update_drawer
    args: { drawer_id: "{{id}}", content: "{{content}}" }
  delete:
    tool: mempalace_delete_drawer
    args: { drawer_id: "{{id}}" }
    when: { missing: Drawer not found }
