"""Calls the methods of one mem0 Memory: a line of JSON in, a line of JSON out."""

import json
import sys

replies, sys.stdout = sys.stdout, sys.stderr

from mem0 import Memory

folder = sys.argv[1]
memory = Memory.from_config(
    {
        "embedder": {"provider": "fastembed", "config": {"model": "sentence-transformers/all-MiniLM-L6-v2"}},
        "vector_store": {
            "provider": "qdrant",
            "config": {"path": f"{folder}/vectors", "on_disk": True, "embedding_model_dims": 384},
        },
        "history_db_path": f"{folder}/history.db",
        # The library wants a language model even where it calls none.
        "llm": {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": "http://127.0.0.1:9"}},
    }
)

print("ready", file=replies, flush=True)
for line in sys.stdin.buffer:
    request = json.loads(line)
    try:
        reply = {"result": getattr(memory, request["method"])(**request["args"])}
    except Exception as error:
        reply = {"error": f"{type(error).__name__}: {error}"}
    print(json.dumps(reply, default=str), file=replies, flush=True)
