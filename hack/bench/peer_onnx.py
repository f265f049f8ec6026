"""Times BERT-base alone, with no head or verbaliser, in ONNX Runtime after its own transformer optimiser."""

from pathlib import Path

import onnx
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from peer_common import HIDDEN, VOCABULARY, Sentence, measure, random_tokens, read_options
from transformers import BertConfig, BertModel


class Encoder(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.bert = BertModel(BertConfig(vocab_size=VOCABULARY, attn_implementation="eager"), add_pooling_layer=False)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.bert(input_ids=ids, attention_mask=mask).last_hidden_state


def export(fp32: Path, int8: Path) -> None:
    ids, mask = random_tokens([8, 5], torch.device("cpu"))
    names = ["input_ids", "attention_mask"]
    torch.onnx.export(
        Encoder().eval(),
        (ids, mask.long()),
        fp32,
        input_names=names,
        dynamic_axes={name: {0: "batch", 1: "length"} for name in names},
        dynamo=False,
    )
    optimize_model(str(fp32), num_heads=12, hidden_size=HIDDEN).save_model_to_file(str(fp32))
    quantize_dynamic(fp32, int8, extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT})


def main() -> None:
    options = read_options()
    files = {precision: options.cache / f"bert-{precision}.onnx" for precision in ("fp32", "int8")}
    if not files["int8"].exists():
        export(files["fp32"], files["int8"])
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(files[options.precision], settings, providers=["CPUExecutionProvider"])

    def step(batch: list[Sentence]) -> None:
        ids, mask = random_tokens([s.length + 2 for s in batch], torch.device("cpu"))
        session.run(None, {"input_ids": ids.numpy(), "attention_mask": mask.long().numpy()})

    measure(options, step)


if __name__ == "__main__":
    main()
