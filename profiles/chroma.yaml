# yaml-language-server: $schema=../schemas/profile.schema.json
# Chroma's own server. A domain is a collection, and replies hold one list for each field.
connect:
  pypi: chroma-mcp==0.2.6
  with: ["pydantic<2.13", "tokenizers<1"]
  args: [--client-type, persistent, --data-dir, "{{tmp}}"]
  env: { ANONYMIZED_TELEMETRY: "False" }
concurrency: 2
capabilities: { semantic: true }
index_wait_s: 0
setup: [{ tool: chroma_create_collection, args: { collection_name: "{{namespace}}" }, accept: already exists }]
ops:
  ingest:
    tool: chroma_add_documents
    args: { collection_name: "{{namespace}}", documents: ["{{content}}"], ids: ["{{source_id}}"] }
    when: { duplicate: IDs already exist }
  search:
    tool: chroma_query_documents
    args: { collection_name: "{{namespace}}", query_texts: ["{{query}}"], n_results: "{{limit}}" }
    columns: true
    fields: { id: ids.0, text: documents.0 }
  fetch:
    tool: chroma_get_documents
    args: { collection_name: "{{namespace}}", ids: ["{{id}}"] }
    columns: true
    fields: { id: ids, text: documents }
  list:
    tool: chroma_get_documents
    args: { collection_name: "{{namespace}}" }
    columns: true
    fields: { id: ids }
  update:
    tool: chroma_update_documents
    args: { collection_name: "{{namespace}}", ids: ["{{id}}"], documents: ["{{content}}"] }
  delete:
    tool: chroma_delete_documents
    args: { collection_name: "{{namespace}}", ids: ["{{id}}"] }
