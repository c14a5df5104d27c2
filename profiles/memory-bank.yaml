# yaml-language-server: $schema=../schemas/profile.schema.json
# Files in a folder for each project. It can neither search nor delete; the folder is removed with the run.
connect:
  package: "@allpepper/memory-bank-mcp@0.2.2"
  env: { MEMORY_BANK_ROOT: "{{tmp}}" }
limits: { id_pattern: '^[\w.-]+$' }
# It has no index to wait for.
index_wait_s: 0
ops:
  ingest:
    tool: memory_bank_write
    args: { projectName: "{{namespace}}", fileName: "{{source_id}}", content: "{{content}}" }
  fetch:
    tool: memory_bank_read
    args: { projectName: "{{namespace}}", fileName: "{{id}}" }
    fields: { text: . }
    when: { missing: '^\{"name":"(NotFoundError"|UnexpectedError".*ENOENT)' }
  update:
    tool: memory_bank_update
    args: { projectName: "{{namespace}}", fileName: "{{id}}", content: "{{content}}" }
  list:
    tool: list_project_files
    args: { projectName: "{{namespace}}" }
    regex: "(?<id>[^,]+)"
    when: { missing: '^$|^\{"name":"(NotFoundError"|UnexpectedError".*ENOENT)' }
