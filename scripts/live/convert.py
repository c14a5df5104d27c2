# /// script
# requires-python = ">=3.12"
# dependencies = ["gguf==0.19.0", "huggingface-hub==2.8.0", "numpy==2.6.0"]
# ///
"""Downloads SmolLM2-135M-Instruct and writes it, with 8-bit weights, to the GGUF file given as the argument.

llama.cpp's own converter needs PyTorch, and is not part of every packaged build.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import gguf
import numpy as np
from huggingface_hub import snapshot_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = ["config.json", "tokenizer.json", "model.safetensors"]
Q8 = gguf.GGMLQuantizationType.Q8_0


def read_tensors(path):
    """NumPy has no bfloat16, so each value is widened to the float32 whose upper half it is."""
    data = path.read_bytes()
    body = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(data[8:body])
    header.pop("__metadata__", None)
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            sys.exit(f"{name} of {MODEL} is {entry['dtype']}; only BF16 can be converted")
        start, end = entry["data_offsets"]
        halves = np.frombuffer(data[body + start : body + end], "<u2")
        yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def interleaved(weights, head_size):
    """The rotary embedding pairs row i of a head with row i + size/2 in Transformers, and neighbours in llama.cpp."""
    order = np.arange(len(weights)).reshape(-1, 2, head_size // 2).transpose(0, 2, 1)
    return weights[order.ravel()]


def add_architecture(writer, config):
    writer.add_name(MODEL)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer, config, tokenizer):
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def add_weights(writer, config, path):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in read_tensors(path):
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            weights = interleaved(weights, config["hidden_size"] // config["num_attention_heads"])
        gguf_name = names.get_name(name, try_suffixes=[".weight"])
        if weights.ndim == 1:
            writer.add_tensor(gguf_name, weights)
        else:
            writer.add_tensor(gguf_name, gguf.quantize(weights, Q8), raw_dtype=Q8)


with TemporaryDirectory() as folder:
    source = Path(snapshot_download(MODEL, allow_patterns=FILES, local_dir=folder))
    config = json.loads((source / "config.json").read_bytes())
    writer = gguf.GGUFWriter(sys.argv[1], "llama")
    add_architecture(writer, config)
    add_tokenizer(writer, config, json.loads((source / "tokenizer.json").read_bytes()))
    add_weights(writer, config, source / "model.safetensors")
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
