"""One state dict of awkward tensors, saved in both of PyTorch's formats and as safetensors."""

from collections import OrderedDict
from pathlib import Path

import torch
from safetensors.torch import save_file


def state_dict() -> OrderedDict[str, torch.Tensor]:
    """Cover every element type and every way in which a tensor can view a storage."""
    torch.manual_seed(1)
    state = OrderedDict(torch.nn.Linear(3, 2).state_dict())
    state.__dict__["_metadata"] = {"": {"version": 1}}  # as a module's own state dict has
    cube = torch.randn(2, 3, 4)
    state.update(
        mask=torch.tensor([True, False, True]),  # unreadable, and must not shift its neighbours
        double=torch.randn(2, dtype=torch.float64),
        cube=cube,
        tied=cube,
        permuted=cube.permute(2, 0, 1),
        offset=cube[1],
        sliced=cube[:, 1:, :],
        stepped=cube[1, :, 1::2],
        half=torch.randn(2, 3).half().t(),
        bfloat=torch.randn(5).bfloat16(),
        expanded=torch.arange(4).expand(2, -1),
        counting=torch.arange(6, dtype=torch.float32).reshape(2, 3),
        scalar=torch.tensor(-7),
        empty=torch.zeros(0, 3),
        parameter=torch.nn.Parameter(torch.randn(2, 2)),
    )
    return state


def write(folder: Path) -> None:
    """Write the three files. Only legacy.bin differs between runs: its keys are memory addresses."""
    folder.mkdir(parents=True, exist_ok=True)
    state = state_dict()
    torch.save(state, folder / "zip.bin")
    torch.save(state, folder / "legacy.bin", _use_new_zipfile_serialization=False)
    plain = {name: t.detach().clone(memory_format=torch.contiguous_format) for name, t in state.items()}
    save_file(plain, folder / "plain.safetensors")
    torch.save(torch.nn.Linear(1, 1), folder / "module.bin")
