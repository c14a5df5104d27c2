# yaml-language-server: $schema=../schemas/profile.schema.json
# Qdrant's own server, on a local folder. It gives no ids, cannot delete, and always returns up to ten results.
connect:
  pypi: mcp-server-qdrant==0.8.1
  env: { QDRANT_LOCAL_PATH: "{{tmp}}", FASTMCP_CHECK_FOR_UPDATES: "off" }
concurrency: 2
capabilities: { semantic: true }
limits: { max_results: 10 }
index_wait_s: 0
ops:
  ingest:
    tool: qdrant-store
    args: { information: "{{content}}", collection_name: "{{namespace}}" }
  search:
    tool: qdrant-find
    args: { query: "{{query}}", collection_name: "{{namespace}}" }
    items: .
    regex: "<entry><content>(?<text>[^]*)</content><metadata>"
    when: { missing: ^$ }
