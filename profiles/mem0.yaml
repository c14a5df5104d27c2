# yaml-language-server: $schema=../schemas/profile.schema.json
# The mem0ai library, through an adapter in code. It stores texts as given (infer=False), so no language model is needed.
connect:
  module: mem0/adapter.mjs
  env: { MEM0_DIR: "{{tmp}}", MEM0_TELEMETRY: "False" }
  start_timeout_s: 300
concurrency: 1
ids: assigned
capabilities: { semantic: true, title: false, version: false }
index_wait_s: 0
