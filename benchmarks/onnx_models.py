"""`simplify` on real ONNX models, against onnx-ir: node counts, outputs, and the whole process."""

import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download

from benchmarks.measure import ANALYZE, agree, process, table

_ONNX_IR = """
import sys, onnx_ir
from onnx_ir.passes import PassManager, common
passes = [
    common.RemoveUnusedNodesPass(),
    common.IdentityEliminationPass(),
    common.DeduplicateHashedInitializersPass(),
    common.CommonSubexpressionEliminationPass(size_limit=2**62),
]
model = onnx_ir.load(sys.argv[1])
PassManager(passes, steps=100, early_stop=True)(model)
onnx_ir.save(model, sys.argv[2])
"""
_TOKENS = np.arange(1, 13).reshape(1, 12)
_FEEDS = {
    "input_ids": _TOKENS,
    "attention_mask": np.ones_like(_TOKENS),
    "token_type_ids": np.zeros_like(_TOKENS),
    "input": _TOKENS,
    "input_lengths": np.array([12]),
    "scales": np.array([0, 1, 0], np.float32),  # No noise: onnxruntime seeds a random op by its position.
}


def run(work: Path, ops: int) -> None:
    rows = []
    for name, path in models(work).items():
        ours = process(ANALYZE, path, "--rules", "simplify", "-o", work / "ours.onnx", times=5)
        theirs = process(sys.executable, "-c", _ONNX_IR, path, work / "theirs.onnx", times=5)
        agree(name, _outputs(work / "ours.onnx"), _outputs(path))
        nodes = [len(onnx.load(each).graph.node) for each in (path, work / "theirs.onnx", work / "ours.onnx")]
        faster = theirs.seconds / ours.seconds
        rows.append((name, *nodes, theirs.seconds, ours.seconds, faster, theirs.megabytes, ours.megabytes))
    headers = ["Model", "Nodes", "After onnx-ir", "After irlog", "onnx-ir (s)", "irlog (s)", "Times faster"]
    table("ONNX models", [*headers, "onnx-ir (MB)", "irlog (MB)"], rows)


def models(work: Path) -> dict[str, Path]:
    voice = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
    return {
        "all-MiniLM-L6-v2": Path(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")),
        "en_US-ljspeech-medium": Path(hf_hub_download("rhasspy/piper-voices", voice)),
        **{f"Llama, {layers} layers": _exported_llama(layers, work / f"llama{layers}.onnx") for layers in (32, 128)},
    }


def _exported_llama(layers: int, path: Path) -> Path:
    if not path.exists():
        import torch

        from benchmarks.llama import llama

        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                llama(layers),
                (torch.from_numpy(_TOKENS),),
                path,
                dynamo=False,
                do_constant_folding=False,
                input_names=["input_ids"],
                dynamic_axes={"input_ids": {0: "batch", 1: "length"}},
            )
    return path


def _outputs(path: Path) -> list[Any]:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(path, options)
    outputs = session.run(None, {each.name: _FEEDS[each.name] for each in session.get_inputs()})
    return [(output.dtype, output.shape, output.tobytes()) for output in outputs]
