"""The keyless try, in the real mistral.rs, on a model of one layer that can only say "yes"."""

import importlib.util
import json
import os
import struct

import pytest

from bot.models.catalog import LOCAL_MODEL

WIDTH = 32
WORDS = ["▁yes", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
LAYER = {
    **{f"self_attn.{each}_proj": [WIDTH, WIDTH] for each in "qkvo"},
    **{f"mlp.{each}_proj": [WIDTH, WIDTH] for each in ("gate", "up", "down")},
    **{f"{each}_layernorm": [WIDTH] for each in ("input", "post_attention")},
}


def weights():
    tensors = {f"model.layers.0.{name}": (shape, [0] * WIDTH ** len(shape)) for name, shape in LAYER.items()} | {
        "model.embed_tokens": ([len(WORDS), WIDTH], [1] * len(WORDS) * WIDTH),
        "model.norm": ([WIDTH], [1] * WIDTH),
        "lm_head": ([len(WORDS), WIDTH], [1] * WIDTH + [0] * (len(WORDS) - 1) * WIDTH),
    }
    index, data = {}, b""
    for name, (shape, values) in tensors.items():
        start, data = len(data), data + struct.pack(f"<{len(values)}f", *values)
        index[f"{name}.weight"] = {"dtype": "F32", "shape": shape, "data_offsets": [start, len(data)]}
    header = json.dumps(index).encode()
    return struct.pack("<Q", len(header)) + header + data


def download(hub, context):
    """Leaves the model where the hub's client would have."""
    repository, commit = hub / f"models--{LOCAL_MODEL.removeprefix('local/').replace('/', '--')}", "0" * 40
    folder = repository / "snapshots" / commit
    folder.mkdir(parents=True)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(commit)
    (folder / "model.safetensors").write_bytes(weights())
    config = {"architectures": ["LlamaForCausalLM"], "hidden_act": "silu", "rms_norm_eps": 1e-5, "rope_theta": 1e4}
    config |= dict.fromkeys(("num_hidden_layers", "num_attention_heads", "num_key_value_heads"), 1)
    config |= {"hidden_size": WIDTH, "intermediate_size": WIDTH, "vocab_size": len(WORDS)}
    spaces = {"type": "Replace", "pattern": {"String": "▁"}, "content": " "}
    files = {
        "config": config | {"max_position_embeddings": context},
        "tokenizer": {
            "added_tokens": [],
            "model": {"type": "BPE", "vocab": {w: n for n, w in enumerate(WORDS)}, "merges": [], "byte_fallback": True},
            "decoder": {"type": "Sequence", "decoders": [spaces, {"type": "ByteFallback"}]},
        },
        "tokenizer_config": {"eos_token": "</s>", "chat_template": "{{ messages[-1].content }}"},
    }
    for name, content in files.items():
        (folder / f"{name}.json").write_text(json.dumps(content))


@pytest.fixture
def hub(bot, tmp_path):
    if not importlib.util.find_spec("mistralrs"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Needs the try extra")
    bot.env |= {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    return tmp_path / "hub"


async def test_it_states_the_download_and_answers_for_nothing_up_to_its_cap(bot, hub):
    download(hub, context=8192)
    done = await bot.terminal("ask", "--local", "--json", "Do we hire?")
    assert "720 MB" in done.err and "advice is poor" in done.err
    assert " ".join(["yes"] * 200) in json.dumps(json.loads(done.out))
    assert [(turn.output_tokens, turn.cost_usd) for turn in await bot.rows("invocations")] == [(200, 0)] * 6
    assert not bot.models.calls


async def test_a_prompt_past_its_context_is_refused_in_words(bot, hub):
    download(hub, context=256)
    done = await bot.terminal("ask", "--local", "Do we hire?")
    assert done.status == 1 and "too long" in done.out + done.err and "Traceback" not in done.err


async def test_a_model_that_cannot_be_downloaded_names_the_remedy(bot, hub):
    done = await bot.terminal("ask", "--local", "Do we hire?")
    assert done.status == 2 and "huggingface.co can be reached" in done.err and not await bot.rows("runs")
