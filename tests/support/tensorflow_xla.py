"""XLA's deadness analysis. TensorFlow reads its flags when it starts, so this runs as a process."""

import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

_FLAGS = {
    "TF_CPP_MIN_LOG_LEVEL": "0",
    "TF_CPP_VMODULE": "deadness_analysis=2",
    "TF_XLA_FLAGS": "--tf_xla_auto_jit=2 --tf_xla_cpu_global_jit --tf_xla_min_cluster_size=1000000",
    "PYTHONPATH": os.pathsep.join(map(str, Path(__file__).parents[1:3])),
}


def predicates(models, folder):
    """For each model, the text of the predicate of each node that its fetches need."""
    (folder / "models").write_bytes(pickle.dumps(list(models.values())))
    command = [sys.executable, "-m", __name__, folder / "models"]
    log = subprocess.run(command, env=os.environ | _FLAGS, capture_output=True, text=True, check=True).stderr
    parts = log.split("\nnext model\n")[1:]
    return {name: dict(re.findall(r"\] \^(\S+) -> (.*)", part)) for name, part in zip(models, parts, strict=True)}


if __name__ == "__main__":
    from benchmarks.tensorflow_graphs import session, v1

    for model in pickle.loads(Path(sys.argv[1]).read_bytes()):
        print("\nnext model", file=sys.stderr, flush=True)
        config = v1.ConfigProto()
        config.graph_options.optimizer_options.global_jit_level = v1.OptimizerOptions.ON_1
        with session(model.graph_def, config) as opened:
            opened.run([name.partition(":")[0] for name in model.fetches], model.feeds[0])
