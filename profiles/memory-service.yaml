# yaml-language-server: $schema=../schemas/profile.schema.json
# Search by meaning on sqlite-vec, with replies in prose. A text is unique across its stores, so a store is not a domain.
connect:
  pypi: mcp-memory-service[sqlite]==12.4.0
  with: ["tokenizers<1"]
  bin: memory
  args: [server]
  env:
    MCP_MEMORY_BASE_DIR: "{{tmp}}"
    MCP_MEMORY_USE_ONNX: "1"
    MCP_MDNS_ENABLED: "false"
    MCP_QUALITY_SYSTEM_ENABLED: "false"
    # Otherwise it refuses a text that is like a recent one, and most cases store several of those.
    MCP_SEMANTIC_DEDUP_ENABLED: "false"
concurrency: 2
capabilities: { semantic: true }
index_wait_s: 0
ops:
  ingest:
    tool: memory_store
    args: { content: "{{content}}" }
    regex: '\(hash: (?<id>\w+)\)'
    when: { duplicate: Duplicate content detected }
  search:
    tool: memory_search
    args: { query: "{{query}}", limit: "{{limit}}" }
    regex: '\n\n\d+\. (?<text>[^]*?)\n {3}Hash: (?<id>\w{64})'
    when: { missing: ^No memories found }
  list:
    tool: memory_list
    args: { page: "{{page}}", page_size: 100 }
    items: memories
    more: has_more
    fields: { id: content_hash }
  delete:
    tool: memory_delete
    args: { content_hash: "{{id}}" }
    when: { missing: ^Error. Memory with hash \w+ not found }
