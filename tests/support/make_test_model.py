"""Convert SmolLM2-135M-Instruct for llama-server: `python make_test_model.py OUT.gguf`.

It is small enough for CI and reads English only, so it tests wiring and constrained decoding,
not choreography. `.ci/install-llama` runs this in an environment that has its imports.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy
import safetensors
from huggingface_hub import snapshot_download

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"

HYPERPARAMETERS = {
    "num_hidden_layers": gguf.GGUFWriter.add_block_count,
    "hidden_size": gguf.GGUFWriter.add_embedding_length,
    "intermediate_size": gguf.GGUFWriter.add_feed_forward_length,
    "num_attention_heads": gguf.GGUFWriter.add_head_count,
    "num_key_value_heads": gguf.GGUFWriter.add_head_count_kv,
    "max_position_embeddings": gguf.GGUFWriter.add_context_length,
    "rms_norm_eps": gguf.GGUFWriter.add_layer_norm_rms_eps,
    "rope_theta": gguf.GGUFWriter.add_rope_freq_base,
}


def read_weights(file):
    for name, tensor in safetensors.deserialize(file.read_bytes()):
        assert tensor["dtype"] == "BF16", name
        # A bfloat16 is the upper half of a float32.
        bits = numpy.frombuffer(tensor["data"], "<u2").astype(numpy.uint32) << 16
        yield name, bits.view(numpy.float32).reshape(tensor["shape"])


def rotary_row_order(rows, head_size):
    """The checkpoint rotates row i of a head with row i + head_size/2; ggml, with row i + 1."""
    half = head_size // 2
    return [
        head + row + offset
        for head in range(0, rows, head_size)
        for row in range(half)
        for offset in (0, half)
    ]


def write_weights(writer, folder, config):
    head_size = config["hidden_size"] // config["num_attention_heads"]
    ggml_names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, values in read_weights(folder / "model.safetensors"):
        layer = name.removesuffix(".weight")
        if layer.endswith((".q_proj", ".k_proj")):
            values = values[rotary_row_order(len(values), head_size)]
        ggml_name = f"{ggml_names[layer]}.weight"
        if values.ndim == 1:
            writer.add_tensor(ggml_name, values)
        else:
            # Eight bits a weight halve the file and speed up every call.
            kind = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(ggml_name, gguf.quantize(values, kind), raw_dtype=kind)


def write_vocabulary(writer, folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    special = {token["content"] for token in tokenizer["added_tokens"]}
    by_id = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    tokens = [by_id[number] for number in range(len(by_id))]
    kinds = {True: gguf.TokenType.CONTROL, False: gguf.TokenType.NORMAL}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_add_bos_token(False)
    writer.add_token_list(tokens)
    writer.add_token_types([kinds[token in special] for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def convert(target):
    wanted = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
    folder = Path(snapshot_download(REPOSITORY, allow_patterns=wanted))
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    for key, add in HYPERPARAMETERS.items():
        add(writer, config[key])
    write_vocabulary(writer, folder)
    write_weights(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(sys.argv[1])
