"""Times a model as an expert would run it from stock parts: fused AdamW, bf16 where the hardware has it, and
for prediction bf16 weights and batches sorted by length."""

import random

import torch
from peer_baselines import BASELINES
from peer_common import Sentence, measure, read_options
from peer_odee import Odee


def main() -> None:
    options = read_options()
    random.seed(0)
    # cuDNN's attention plans anew for every sequence length.
    torch.backends.cuda.enable_cudnn_sdp(False)
    # Random labels soon give denormal gradients, which would slow the peer down.
    torch.set_flush_denormal(True)
    kind = Odee if options.model == "odee" else BASELINES[options.model]
    model = kind(options.schema).to(options.device).train(options.training)
    for name, module in model.named_modules():
        # Dropout on attention weights rules out the CPU's fused kernel.
        if options.lean and name.endswith("attention.self.dropout"):
            module.p = 0.0
        if options.lean and isinstance(module, torch.nn.MultiheadAttention):
            module.dropout = 0.0
    bf16 = options.precision == "bf16"
    if not options.training:
        with torch.inference_mode():
            measure(options, (model.bfloat16() if bf16 else model).predict)
        return
    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-5, fused=True)

    def step(batch: list[Sentence]) -> None:
        with torch.autocast(options.device, torch.bfloat16, enabled=bf16):
            loss = model.loss(batch)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()

    measure(options, step)


if __name__ == "__main__":
    main()
