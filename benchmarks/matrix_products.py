"""What torch's private oneDNN operators gain over its public ones, on one layer of SmolLM2-1.7B's shape.

Usage: python benchmarks/matrix_products.py [--rows N].
"""

import argparse
from functools import partial
from timeit import repeat

import torch
from torch.nn.functional import linear

from ablate.models.local.formats import OneDnnLinear
from ablate.models.local.int8 import Int8Linear


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=512, help="tokens in a pass")
    inputs, weight = torch.randn(1, parser.parse_args().rows, 2048), torch.randn(8192, 2048)
    products = {
        "fp32, public": partial(linear, inputs, weight),
        "fp32, private": partial(OneDnnLinear(weight, None), inputs),
        "int8, private": partial(Int8Linear(weight, None), inputs),
    }
    if torch.cpu.get_capabilities().get("avx512_bf16"):
        products["bf16, public"] = partial(linear, inputs.bfloat16(), weight.bfloat16())
    for name, product in products.items():
        seconds = min(repeat(product, number=1, repeat=10))
        print(f"{name}: {2 * inputs.numel() * len(weight) / seconds / 1e9:.0f} GFLOP/s")


if __name__ == "__main__":
    main()
