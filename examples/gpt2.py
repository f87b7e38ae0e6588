"""Generates text with GPT-2, with every product in Tilewright: in f32, and then quantised.

The weights stay on the device. The f32 run is held to the same model in plain NumPy.
Needs: pip install huggingface_hub safetensors 'tokenizers>=1'
"""

import argparse
import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import snapshot_download
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

import tilewright

Floats = NDArray[Any]


class InNumPy:
    def store(self, weights: Floats) -> Any:
        """Takes a row for each output, and gives the right operand of a product."""
        return weights.T

    def matmul(self, a: Floats, b: Any, bias: Floats | None = None, gelu: bool = False) -> Floats:
        x: Floats = a @ b if bias is None else a @ b + bias
        return x / 2 * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x**3))) if gelu else x


class InTilewright:
    def __init__(self, weight_format: str) -> None:
        self.weight_format = weight_format

    def store(self, weights: Floats) -> Any:
        return tilewright.quantise(weights, self.weight_format).T

    def matmul(self, a: Floats, b: Any, bias: Floats | None = None, gelu: bool = False) -> Floats:
        x: Floats = tilewright.matmul(a, b, bias=bias, activation="gelu-tanh" if gelu else None)
        return x


class Model:
    def __init__(self, folder: Path, engine: InNumPy | InTilewright) -> None:
        self.engine = engine
        self.config = json.loads((folder / "config.json").read_text())
        if self.config["model_type"] != "gpt2":
            sys.exit(f"{folder} holds a {self.config['model_type']} model, and not a GPT-2")
        self.tensors = {
            name.removeprefix("transformer."): tensor.astype(np.float32, copy=False)
            for name, tensor in load_file(folder / "model.safetensors").items()
        }
        self.weights = {
            name.removesuffix(".weight"): engine.store(self.tensors.pop(name).T)
            for name in list(self.tensors)
            if ".c_" in name and name.endswith(".weight")
        }
        self.vocabulary = engine.store(self.tensors["wte.weight"])

    def linear(self, name: str, x: Floats, gelu: bool = False) -> Floats:
        return self.engine.matmul(x, self.weights[name], self.tensors[f"{name}.bias"], gelu)

    def norm(self, name: str, x: Floats) -> Floats:
        centred = x - x.mean(-1, keepdims=True)
        spread = np.sqrt(centred.var(-1, keepdims=True) + self.config["layer_norm_epsilon"])
        weight, bias = self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"]
        return np.asarray(centred / spread * weight + bias)

    def attend(self, name: str, x: Floats, cache: Floats, start: int) -> Floats:
        """`cache` holds keys and values, for each head and position."""
        end = start + len(x)
        mixed = self.linear(f"{name}.c_attn", x).reshape(len(x), 3, self.config["n_head"], -1)
        queries, *fresh = mixed.transpose(1, 2, 0, 3)
        cache[:, :, start:end] = fresh
        # Whole runs of 32 positions keep the rows aligned, so few kernels serve every length.
        keys, values = cache[:, :, : end + -end % 32]
        scores = self.engine.matmul(queries, keys.swapaxes(1, 2)) / queries.shape[-1] ** 0.5
        scores[:, np.arange(start, end)[:, None] < np.arange(keys.shape[1])] = -np.inf
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        heads = self.engine.matmul(shares / shares.sum(-1, keepdims=True), values)
        return self.linear(f"{name}.c_proj", heads.swapaxes(0, 1).reshape(x.shape))

    def logits(self, tokens: list[int], caches: Floats, start: int) -> Floats:
        """Of the token that follows these, which begin at position `start`."""
        x = self.tensors["wte.weight"][tokens] + self.tensors["wpe.weight"][start:][: len(tokens)]
        for layer, cache in enumerate(caches):
            x = x + self.attend(f"h.{layer}.attn", self.norm(f"h.{layer}.ln_1", x), cache, start)
            hidden = self.linear(f"h.{layer}.mlp.c_fc", self.norm(f"h.{layer}.ln_2", x), gelu=True)
            x = x + self.linear(f"h.{layer}.mlp.c_proj", hidden)
        return self.engine.matmul(self.norm("ln_f", x[-1]), self.vocabulary)

    def generate(self, prompt: list[int], count: int) -> tuple[Floats, float]:
        """Takes the likeliest token each time. Gives each step's logits, and tokens a second."""
        layers, heads, width, room = (
            self.config[f"n_{key}"] for key in ("layer", "head", "embd", "positions")
        )
        if len(prompt) + count > room:
            sys.exit(f"the prompt and the new tokens must fit in {room} positions")
        caches = np.zeros((layers, 2, heads, room, width // heads), np.float32)
        steps, seconds = [self.logits(prompt, caches, 0)], []
        for position in range(len(prompt), len(prompt) + count - 1):
            before = time.perf_counter()
            steps.append(self.logits([int(steps[-1].argmax())], caches, position))
            seconds.append(time.perf_counter() - before)
        return np.stack(steps), 1 / float(np.median(seconds))  # a step that compiles is no median


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="openai-community/gpt2", help="a name or a folder")
    parser.add_argument("--prompt", default="The capital of France is")
    parser.add_argument("--tokens", type=int, default=24)
    parser.add_argument("--format", default="q8_0", help="of the quantised weights, such as q4_k")
    options = parser.parse_args()

    folder = Path(options.model)
    if not folder.is_dir():
        files = ["config.json", "model.safetensors", "tokenizer.json"]
        folder = Path(snapshot_download(options.model, allow_patterns=files))
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
    prompt = tokenizer.encode(options.prompt).ids
    if not prompt or options.tokens < 2:
        parser.error("give a prompt, and ask for at least 2 tokens")

    def run(name: str, engine: InNumPy | InTilewright) -> Floats:
        logits, speed = Model(folder, engine).generate(prompt, options.tokens)
        text = options.prompt + tokenizer.decode(logits.argmax(-1).tolist())
        print(f"{name}: {speed:.1f} tokens a second: {text!r}", flush=True)
        return logits

    print(f"Device: {tilewright.queue_of().device.name}")
    expected = run("NumPy", InNumPy())
    logits = run("f32", InTilewright("f32"))
    run(options.format, InTilewright(options.format))

    difference = np.abs(logits - expected).max() / np.abs(expected).max()
    print(f"In f32 the logits differ from NumPy's by {difference:.1e} of the largest")
    return 0 if difference < 1e-4 and (logits.argmax(-1) == expected.argmax(-1)).all() else 1


if __name__ == "__main__":
    sys.exit(main())
