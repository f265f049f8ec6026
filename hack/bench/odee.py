"""Times ODEE on BERT-base against a tuned PyTorch peer, in turn, on the same sentences.

Eventsmith is timed through its CLI from start to exit: loading, tokenising, decoding, dev scoring and
writing are all included. The peer times only its own model calls, after a warm-up. The encoder's
weights are random, and one character is one token for both. Extraction uses the model that the
training round leaves, so it has real trigger candidates to decode.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from transformers import BertConfig, BertModel

# cuDNN's attention plans anew for every sequence length, which on an H100 makes the peer many times slower.
PEER_START = (
    "import runpy, sys, torch; torch.backends.cuda.enable_cudnn_sdp(False); "
    "sys.argv.pop(0); runpy.run_path(sys.argv[0], run_name='__main__')"
)


@dataclass
class Sizes:
    train: int
    epochs: int
    extract: int
    peer_train: int
    peer_batches: list[int]  # for prediction; the fastest counts


# A GPU needs far more work before start-up stops being most of the time.
SIZES = {"cpu": Sizes(256, 1, 256, 256, [8]), "cuda": Sizes(7000, 3, 70000, 1600, [32, 128])}


@dataclass
class Run:
    rate: float  # sentences a second
    memory: float  # the host's peak, GiB


def run(command: list[str]) -> tuple[float, float, str]:
    """Gives a command's seconds, peak memory and output."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            sys.exit(f"{shlex.join(command)} failed")
        output.seek(0)
        return seconds, usage.ru_maxrss / 2**20, output.readline()


def write_encoder(folder: Path, lines: list[str]) -> None:
    characters = sorted({c for line in lines for c in json.loads(line)["content"].lower() if not c.isspace()})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *characters, *(f"##{c}" for c in characters)]
    BertModel(BertConfig(vocab_size=21128)).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(vocabulary) + "\n", encoding="utf-8")


class Bench:
    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self.args, self.folder, self.sizes = args, folder, SIZES[args.device]
        self.eventsmith = shlex.split(args.eventsmith)
        lines = Path(args.data).read_text(encoding="utf-8").splitlines(keepends=True)
        if len(lines) < self.sizes.train + 16:
            sys.exit(f"{args.data} needs at least {self.sizes.train + 16} sentences")
        train = lines[: self.sizes.train]
        write_encoder(folder / "bert", lines)
        texts = train * (self.sizes.extract // len(train))
        for name, part in {"train": train, "dev": lines[-16:-8], "test": lines[-8:], "texts": texts}.items():
            (folder / f"{name}.jsonl").write_text("".join(part), encoding="utf-8")
        spec = {
            "data": {split: f"{split}.jsonl" for split in ("train", "dev", "test")},
            "encoder": "./bert",
            "models": [{"kind": "odee"}],
            "training": {"epochs": self.sizes.epochs, "batchSize": 8, "device": args.device},
        }
        head = {"apiVersion": "eventsmith.dev/v1alpha1", "kind": "Experiment", "metadata": {"name": "bench"}}
        (folder / "bench.yaml").write_text(json.dumps(head | {"spec": spec}))

    def peer(self, task: str, sentences: int, batch: int) -> Run:
        options = f"--task {task} --sentences {sentences} --batch {batch} --device {self.args.device}".split()
        _, memory, line = run(
            [sys.executable, "-c", PEER_START, self.args.peer, str(self.folder / "train.jsonl"), *options]
        )
        return Run(json.loads(line)["sentences_per_s"], memory)

    def training(self, turn: int) -> tuple[Run, Run]:
        command = ["run", str(self.folder / "bench.yaml"), "--out", str(self.folder / f"out{turn}")]
        seconds, memory, _ = run(self.eventsmith + command)
        return Run(self.sizes.train * self.sizes.epochs / seconds, memory), self.peer("train", self.sizes.peer_train, 8)

    def extraction(self, turn: int) -> tuple[Run, Run]:
        model = self.folder / f"out{turn}" / "models" / "odee"
        command = ["extract", "--device", self.args.device, "--model", str(model), str(self.folder / "texts.jsonl")]
        seconds, memory, _ = run(self.eventsmith + command)
        peers = [self.peer("predict", self.sizes.train, batch) for batch in self.sizes.peer_batches]
        return Run(self.sizes.extract / seconds, memory), max(peers, key=lambda peer: peer.rate)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", required=True, help="FewFC's train.json")
    parser.add_argument("--peer", required=True, help="the PyTorch script to compare with")
    parser.add_argument("--eventsmith", default="bin/eventsmith", help="the command that starts it")
    parser.add_argument("--device", choices=SIZES, default="cpu")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args, Path(folder))
        for task, measure in {"train": bench.training, "extract": bench.extraction}.items():
            rounds = [measure(turn) for turn in range(args.rounds)]
            for name, runs in zip(("eventsmith", "peer"), zip(*rounds, strict=True), strict=True):
                rates = ", ".join(f"{r.rate:.1f}" for r in runs)
                print(f"{task}: {name} {rates} sentences/s, peak host memory {max(r.memory for r in runs):.1f} GiB")
            print(f"{task}: median ratio {statistics.median(a.rate / b.rate for a, b in rounds):.2f}", flush=True)


if __name__ == "__main__":
    main()
