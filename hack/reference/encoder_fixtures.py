"""Tiny random BERT and ERNIE models, with the outputs and gradients that PyTorch gives them.

Each folder is laid out like a published model, and adds reference.safetensors:

    ids      I64 [N]     three sequences, one after another; id 0 (padding) is never used
    lengths  I64 [3]
    output   F32 [N, H]  the last hidden state in eval mode
    probe    F32 [N, H]  random
    grad.NAME            the gradient of sum(output * probe) for each parameter but the pooler's
"""

import string
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch.nn.utils.rnn import pad_sequence
from transformers import BertConfig, BertModel, ErnieConfig, ErnieModel

PIECES = list(string.ascii_lowercase + string.digits)
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", ",", "-"]
VOCABULARY += PIECES + ["##" + piece for piece in PIECES]
LENGTHS = [7, 19, 3]
SIZES: dict[str, Any] = {
    "vocab_size": len(VOCABULARY),
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "intermediate_size": 48,
    "max_position_embeddings": 128,
}


def randomise(model: torch.nn.Module) -> None:
    """Replace the usual start, whose zero biases and even attention would hide mistakes."""
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            parameter.normal_(1.0 if name.endswith("LayerNorm.weight") else 0.0, 0.2)


def reference(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    """Run a padded batch forward and backward."""
    ids = torch.randint(1, len(VOCABULARY), (sum(LENGTHS),))
    padded = pad_sequence(list(ids.split(LENGTHS)), batch_first=True)
    real = padded != 0
    output = model.eval()(input_ids=padded, attention_mask=real.long()).last_hidden_state[real]
    probe = torch.randn_like(output)
    (output * probe).sum().backward()
    return {
        "ids": ids,
        "lengths": torch.tensor(LENGTHS),
        "output": output.detach(),
        "probe": probe,
        **{f"grad.{name}": p.grad for name, p in model.named_parameters() if p.grad is not None},
    }


def write_model(folder: Path, model: BertModel | ErnieModel) -> dict[str, torch.Tensor]:
    """Write all but the weights, and return those under a published model's names."""
    folder.mkdir(parents=True, exist_ok=True)
    randomise(model)
    model.config.to_json_file(folder / "config.json")
    (folder / "vocab.txt").write_text("\n".join(VOCABULARY) + "\n", encoding="utf-8")
    save_file(reference(model), folder / "reference.safetensors")
    return {f"{model.base_model_prefix}.{name}": t for name, t in model.state_dict().items()}


def tensorflow_name(name: str) -> str:
    """Name LayerNorm's parameters as Google's own checkpoints do."""
    return name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta")


def write(folder: Path) -> None:
    """Write folder/bert and folder/ernie."""
    torch.manual_seed(1)
    weights = write_model(folder / "bert", BertModel(BertConfig(**SIZES, hidden_act="gelu")))
    renamed = {tensorflow_name(name): tensor for name, tensor in weights.items()}
    save_file(renamed, folder / "bert" / "model.safetensors", metadata={"format": "pt"})

    config = ErnieConfig(**SIZES, hidden_act="relu", use_task_id=True, type_vocab_size=4, layer_norm_eps=1e-5)
    weights = write_model(folder / "ernie", ErnieModel(config))
    torch.save(weights, folder / "ernie" / "pytorch_model.bin")
