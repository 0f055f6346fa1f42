"""Times the paper preset with ffhq: the engine, beside stock and compiled PyTorch."""

import argparse
import copy
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch
import torch_dcts
from torch import Tensor
from torch_adm import Adm

SIDE = 256
Network = Callable[[Tensor, Tensor], Tensor]


def time_engine(network: Adm, flags: argparse.Namespace) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        weights = Path(folder) / "ffhq-random.pt"
        torch.save(network.state_dict(), weights)
        command = [flags.engine, "bench", "--json", "--preset=paper"]
        command += [f"--prior={weights}", f"--device={flags.device}"]
        command += [f"--outer-steps={flags.outer_steps}", f"--repeats={flags.repeats}"]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    rows = [json.loads(line) for line in output.splitlines()]
    print("Engine:", rows[0]["backend"], flush=True)
    return {row["task"]: row["seconds"] for row in rows}


def time_peer(
    network: Network, flags: argparse.Namespace, repeats: int
) -> dict[str, float]:
    device = flags.device
    tasks = {
        "sr": torch_dcts.super_resolution(SIDE, device),
        "deblur": torch_dcts.blur(SIDE, torch.eye(61, device=device) / 61),
        "colorize": torch_dcts.colorize(),
        "phase": torch_dcts.phase(SIDE),
    }

    def randn() -> Tensor:
        return torch.randn(1, 3, SIDE, SIDE, device=device)

    def denoise(x: Tensor, sigma: float) -> Tensor:
        return network(x.contiguous(), torch.full((), sigma, device=device))

    def seconds(task: torch_dcts.Task, outer_steps: int) -> float:
        y = task.apply(randn() / 2)
        start = time.perf_counter()
        torch_dcts.sample(denoise, task, y, randn, outer_steps).cpu()
        return time.perf_counter() - start

    times = {}
    for name, task in tasks.items():
        seconds(task, min(2, flags.outer_steps))
        runs = [seconds(task, flags.outer_steps) for _ in range(repeats)]
        times[name] = statistics.median(runs)
    return times


def compiled(network: Adm, flags: argparse.Namespace) -> Network:
    """Half precision, channels-last, frozen weights and CUDA graphs."""
    half = torch.float16 if flags.device == "cuda" else torch.bfloat16
    tuned = copy.deepcopy(network).to(half, memory_format=torch.channels_last)
    torch.backends.cudnn.benchmark = True
    options = {"freezing": True, "triton.cudagraphs": flags.device == "cuda"}
    options["max_autotune"] = options["coordinate_descent_tuning"] = flags.autotune
    return torch.compile(tuned, fullgraph=True, dynamic=False, options=options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", required=True, help="the dcts-engine program")
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--outer-steps", type=int, help="150; on a CPU, 1")
    parser.add_argument("--repeats", type=int, default=3, help="stock runs once")
    parser.add_argument("--autotune", action="store_true", help="takes minutes more")
    flags = parser.parse_args()
    flags.outer_steps = flags.outer_steps or (150 if flags.device == "cuda" else 1)

    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    network = Adm().eval()
    ours = time_engine(network, flags)
    stock = time_peer(network.to(flags.device), flags, repeats=1)
    best = time_peer(compiled(network, flags), flags, flags.repeats)
    print(f"Seconds per face, L = {flags.outer_steps}, PyTorch {torch.__version__}")
    print("task        engine     stock  compiled  ×stock  ×compiled")
    for task in stock:  # the engine has more tasks than the paper
        own = ours[task]
        times = f"{own:10.3f}{stock[task]:10.3f}{best[task]:10.3f}"
        print(f"{task:8}{times}{stock[task] / own:8.2f}{best[task] / own:11.2f}")


if __name__ == "__main__":
    main()
