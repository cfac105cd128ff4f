#!/usr/bin/env python3
"""Trains the filter that finds crowns in imagery, and writes gen/nature/tables/crown_weights.c.

Usage: tools/crown-filter.py FOLDER [--hold-out]

FOLDER has naip/*_N.tif (red, green, blue, infrared) and trees.geojson, whose points name their `crop`. Only crops with
an even N are read. With --hold-out a quarter of those is kept out of training and scored, and nothing is written.
Needs torch, scipy and rasterio.
"""
import json
import math
import multiprocessing
import sys
from pathlib import Path
from typing import TypedDict

import numpy as np
import rasterio
import rasterio.warp
import torch
import torch.nn.functional as F
from scipy.optimize import linear_sum_assignment
from torch import Tensor
from torch.nn import Sequential

# These, and features(), are mirrored in gen/nature/crown_filter.c.
INPUTS, CHANNELS, DILATIONS, HALO_M = 5, 12, (1, 2, 1), 9

STEPS, BATCH, PATCH_M, SPREAD_M, MATCH_M = 3500, 16, 48, 2.0, 6
TABLE = Path(__file__).parent.parent / "gen/nature/tables/crown_weights.c"


class Crop(TypedDict):
    levels: list[Tensor]
    trees: Tensor  # in metres from its middle
    reach: float  # half its side, in metres


def read_crops(folder: Path) -> list[Crop]:
    marked = json.loads((folder / "trees.geojson").read_text())["features"]
    crops: list[Crop] = []
    for path in sorted(folder.glob("naip/*[02468].tif")):
        places = [tree["geometry"]["coordinates"] for tree in marked if tree["properties"]["crop"] == path.stem]
        with rasterio.open(path) as file:
            east, north = rasterio.warp.transform("EPSG:4326", file.crs, *zip(*places)) if places else ([], [])
            middle = file.transform * (file.width / 2, file.height / 2)
            trees = torch.tensor(np.stack([np.array(east) - middle[0], middle[1] - np.array(north)], 1)).float()
            pixels = torch.tensor(file.read()).float()
            pixels = torch.cat([pixels, torch.ones_like(pixels[:1])])
            # Terrablock reads such imagery at half its resolution.
            crops.append({"levels": [F.avg_pool2d(pixels, 2), pixels], "trees": trees,
                          "reach": file.res[0] * file.width / 2})
    return crops


def view(crop: Crop, side: int, turn: Tensor, shift: Tensor, level: int = 0) -> tuple[Tensor, Tensor, Tensor]:
    """A square of `side` cells of about a metre, with a halo, and the trees from its middle."""
    steps = torch.arange(side + 2 * HALO_M) - (side + 2 * HALO_M - 1) / 2
    places = torch.stack(torch.meshgrid(steps, steps, indexing="xy"), -1) @ turn + shift
    pixels = F.grid_sample(crop["levels"][level][None], places[None] / crop["reach"], align_corners=False)[0]
    known = (pixels[4:] > 0.5).float()
    return pixels[:4] / pixels[4:].clamp(min=0.5), known, (crop["trees"] - shift) @ turn.inverse()


def features(pixels: Tensor, known: Tensor, has_infrared: bool) -> Tensor:
    red, green, blue, infrared = pixels.unbind(-3)
    total = red + green + blue + 30
    planes = [total / 150 - 2.2, 10 * (2 * green - red - blue) / total, 10 * (red - blue) / total,
              4 * (infrared - red) / (infrared + red + 1) * has_infrared, (infrared / 50 - 2.8) * has_infrared]
    return torch.stack(planes, -3) * known


def example(crop: Crop, random: np.random.Generator) -> tuple[Tensor, Tensor, Tensor]:
    """Seen from any side, in other light and through another camera."""
    angle, zoom = random.uniform(0, 2 * math.pi), math.exp(random.normal(0, 0.12))
    turn = torch.tensor([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]]) * zoom
    turn[0] *= random.choice([-1, 1])
    shift = torch.tensor(random.uniform(-0.85, 0.85, 2) * crop["reach"]).float()
    pixels, known, trees = view(crop, PATCH_M, turn, shift, int(random.random() < 0.3))
    gains = torch.tensor(np.exp(random.normal(0, 0.12) + random.normal(0, 1, 4) * [0.025, 0.025, 0.025, 0.07])).float()
    pixels = (110 * (pixels / 110) ** math.exp(random.normal(0, 0.18)) * gains[:, None, None]).clamp(0, 255)
    steps = torch.arange(0, PATCH_M, 2) + 1 - PATCH_M / 2
    cells = torch.stack(torch.meshgrid(steps, steps, indexing="xy"), -1).reshape(-1, 2)
    nearest = torch.cdist(cells, torch.cat([trees, torch.full((1, 2), 1e3)])).amin(1) * zoom
    return pixels, known, torch.exp(-0.5 * (nearest / SPREAD_M) ** 2).reshape(1, len(steps), -1)


def train(crops: list[Crop], has_infrared: bool) -> Sequential:
    torch.manual_seed(1)
    random = np.random.default_rng(1)
    stages = [torch.nn.Conv2d(INPUTS, CHANNELS, 4, stride=2)]
    stages += [torch.nn.Conv2d(CHANNELS, CHANNELS, 3, dilation=dilation) for dilation in DILATIONS]
    net = Sequential(*[part for stage in stages for part in (stage, torch.nn.BatchNorm2d(CHANNELS), torch.nn.ReLU())],
                     torch.nn.Conv2d(CHANNELS, 1, 1))
    net[-1].bias.data.fill_(-2.5)
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.015, total_steps=STEPS, pct_start=0.1)
    for _ in range(STEPS):
        batch = [example(crops[n], random) for n in random.integers(len(crops), size=BATCH)]
        pixels, known, wanted = map(torch.stack, zip(*batch))
        loss = F.binary_cross_entropy_with_logits(net(features(pixels, known, has_infrared)), wanted,
                                                  known[..., HALO_M:-HALO_M:2, HALO_M:-HALO_M:2])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return net.eval().requires_grad_(False)


def f_score(net: Sequential, crops: list[Crop], has_infrared: bool, least: float) -> float:
    matched = total = 0
    for crop in crops:
        side = 2 * round(crop["reach"])
        pixels, known, trees = view(crop, side, torch.eye(2), torch.zeros(2))
        scores = net(features(pixels, known, has_infrared)[None])[0]
        found = ((scores == F.max_pool2d(scores, 3, 1, 1)) & (scores > least))[0].nonzero().flip(1) * 2 + 1 - side / 2
        is_near = (torch.cdist(found, trees) <= MATCH_M).numpy()
        matched += is_near[linear_sum_assignment(is_near, maximize=True)].sum()
        total += len(found) + len(trees)
    return 2 * matched / total


def weights_of(net: Sequential, least: float) -> list[float]:
    """For each stage its biases, then its weights by row, column, input and output. Crowns score above 0."""
    stages = [torch.nn.utils.fuse_conv_bn_eval(net[n], net[n + 1]) for n in range(0, len(net) - 1, 3)]
    parts = [part for stage in stages for part in (stage.bias, stage.weight.permute(2, 3, 1, 0))]
    return torch.cat([part.flatten() for part in (*parts, net[-1].bias - least, net[-1].weight)]).tolist()


def learn(has_infrared: bool) -> str:
    """One row of the table."""
    torch.set_num_threads(1)
    crops, holds_out = read_crops(Path(sys.argv[1])), "--hold-out" in sys.argv
    taught = [crop for n, crop in enumerate(crops) if n % 4 or not holds_out]
    net = train(taught, has_infrared)
    score, least = max((f_score(net, taught, has_infrared, least), least) for least in np.arange(-2, 0, 0.1))
    others = f", and {f_score(net, crops[::4], has_infrared, least):.3f} on the others" if holds_out else ""
    print(f"infrared {has_infrared}: above {least:.1f}, F is {score:.3f} on the crops that taught it{others}", flush=True)
    numbers = [round(1024 * weight) for weight in weights_of(net, least)]
    rows = [",".join(map(str, numbers[n:n + 2 * CHANNELS])) for n in range(0, len(numbers), 2 * CHANNELS)]
    return "{\n" + ",\n".join(rows) + "\n},\n"


def main() -> None:
    with multiprocessing.Pool(2) as pool:
        rows = pool.map(learn, (False, True))
    if "--hold-out" not in sys.argv:
        TABLE.write_text('/* Written by tools/crown-filter.py from trees that Ventura et al. (2024) marked (CC BY 4.0). */\n'
                         '#include "gen/nature/crown_filter.h"\n\n/* clang-format off */\n'
                         'const int16_t crown_weights[2][CROWN_WEIGHTS] = {\n' + "".join(rows) + "};\n")


if __name__ == "__main__":
    main()
