# yaml-language-server: $schema=../schemas/profile.schema.json
# Markdown notes with a full-text index. Its search by meaning is not used. A note's title is its key.
connect:
  pypi: basic-memory==0.24.1
  args: [mcp]
  env:
    BASIC_MEMORY_HOME: "{{tmp}}/notes"
    BASIC_MEMORY_CONFIG_DIR: "{{tmp}}/config"
    BASIC_MEMORY_SEMANTIC_SEARCH_ENABLED: "false"
    BASIC_MEMORY_NO_PROMOS: "1"
    BASIC_MEMORY_AUTO_UPDATE: "false"
    FASTMCP_CHECK_FOR_UPDATES: "off"
concurrency: 2
limits: { unique_titles: true, max_title: 100 }
ops:
  ingest:
    tool: write_note
    args: { title: "{{title}}", content: "{{content}}", directory: notes, output_format: json }
    fields: { id: result.permalink }
    when: { duplicate: NOTE_ALREADY_EXISTS }
  search:
    tool: search_notes
    args: { query: "{{query}}", page_size: "{{limit}}", search_type: text, output_format: json }
    items: result.results
    fields: { id: permalink, text: content }
    snippets: true
    when: { error: "^# Search Failed" }
  fetch:
    tool: read_note
    args: { identifier: "{{id}}", output_format: json }
    fields: { id: result.permalink, text: result.content }
    # The line break that follows a note's front matter is not part of its text.
    extract: { text: '^\n?([^]*)$' }
    when: { missing: '"error":\s*"NOTE_NOT_FOUND"' }
  delete:
    tool: delete_note
    args: { identifier: "{{id}}", output_format: json }
    fields: { deleted: result.deleted }
