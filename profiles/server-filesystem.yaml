# yaml-language-server: $schema=../schemas/profile.schema.json
# The MCP project's file server, used as a folder of notes. It can neither search texts nor delete.
connect:
  package: "@modelcontextprotocol/server-filesystem@2026.8.31"
  args: ["{{tmp}}"]
limits: { id_pattern: '^[^/\\]{1,200}$' }
index_wait_s: 0
setup: [{ tool: create_directory, args: { path: "{{namespace}}" } }]
ops:
  ingest:
    tool: write_file
    args: { path: "{{namespace}}/{{source_id}}", content: "{{content}}" }
  fetch:
    tool: read_text_file
    args: { path: "{{namespace}}/{{id}}" }
    fields: { text: . }
    when: { missing: "^(Error: )?ENOENT" }
  list:
    tool: list_directory
    args: { path: "{{namespace}}" }
    regex: '^\[FILE\] (?<id>.+)$'
    when: { missing: ^$ }
