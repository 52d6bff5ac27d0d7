"""Paddle-Lite. Paddle only describes the program, through the calls in mapping.yaml."""

import tempfile
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

# isort: off
from paddlelite import lite  # first, so that it is the one named where it is missing

# isort: on
import numpy as np
import paddle

from opconform.adapter import Adapter, Array, Environment, Program, Runner, Unsupported, Unusable, WithLod

# Given any other, Tensor.from_numpy lists these and aborts.
DTYPES = ("bool", "float32", "float64", "int8", "int16", "int32", "int64", "uint8")


def _describe(program: Program) -> bytes:
    """Not through save_inference_model, whose pruning of unread ops would be laid at Paddle-Lite's door."""
    static, main = paddle.static, paddle.static.Program()
    with static.program_guard(main, static.Program()):
        variables = {}
        for value in program.inputs:
            shape = [-1 if isinstance(size, str) else size for size in value.shape]
            variables[value.name] = static.data(value.name, shape, value.dtype, lod_level=len(value.lod))
        try:
            outputs = program.function({"paddle": paddle}, paddle.assign)(**variables)
        except TypeError as error:
            if "the data type of" in str(error).lower():
                raise Unsupported(f"Paddle cannot describe it: {error}") from error
            raise
    static.io.prepend_feed_ops(main, list(variables))
    static.io.append_fetch_ops(main, [output.name for output in outputs])
    return bytes(main.desc.serialize_to_string())


def _to_array(tensor: Any) -> Array:
    if tensor.precision() == lite.PrecisionType.BOOL:
        # numpy() misreads any bool tensor, an input too, so that fault is no op's.
        return np.array(tensor.int8_data(), np.int8).view(bool).reshape(tensor.shape())
    return np.asarray(tensor.numpy())


class PaddleLite(Adapter):
    mapping = "mapping.yaml"
    extensions = ("integers", "vector-bounds", "mixed-dtypes", "print", "lod")

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        if not np.__version__.startswith("1."):
            raise Unusable(f"under numpy {np.__version__} it reads garbage from its inputs: pip install 'numpy<2'")
        if not paddle.__version__.startswith("2."):
            raise Unusable(f"it cannot read the programs of Paddle {paddle.__version__}: pip install 'paddlepaddle<3'")
        paddle.enable_static()
        paddle.disable_signal_handler()

    def environment(self) -> Environment:
        return Environment("paddlelite", version("paddlelite"), "cpu", {"paddlepaddle": paddle.__version__})

    def compile(self, program: Program) -> Runner:
        for dtype in (dtype for node in program.nodes for dtype in node.types.values()):
            if dtype not in DTYPES:
                raise Unsupported(f"Paddle-Lite's x86 build has no {dtype} tensors")
        with tempfile.TemporaryDirectory() as folder:
            model, parameters = Path(folder, "model"), Path(folder, "parameters")
            model.write_bytes(_describe(program))
            parameters.touch()
            config = lite.CxxConfig()
            config.set_model_file(str(model))
            config.set_param_file(str(parameters))
            targets = (lite.TargetType.X86, lite.TargetType.Host)
            config.set_valid_places([lite.Place(target, lite.PrecisionType.FP32) for target in targets])
            predictor = lite.create_paddle_predictor(config)

        def run(inputs: dict[str, Array]) -> Sequence[WithLod]:
            for place, value in enumerate(program.inputs):
                tensor = predictor.get_input(place)
                tensor.from_numpy(inputs[value.name])
                tensor.set_lod(value.lod)
            predictor.run()
            outputs = [predictor.get_output(place) for place in range(len(program.outputs))]
            return [WithLod(_to_array(output), output.lod()) for output in outputs]

        return run
