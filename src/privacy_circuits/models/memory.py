"""How much memory a job takes: a fixed part, plus a part for each token in a batch.

The terms count the tensors that the code holds at its peak. `benchmarks/memory.py` compares them
with measured peaks.
"""

from dataclasses import dataclass

from privacy_circuits.models.shape import Shape

GB = 10**9
RUNTIME_BYTES = int(0.55 * GB)  # Python, torch and transformers
_FLOAT = 4


@dataclass(frozen=True)
class Memory:
    shape: Shape
    dtype: str

    @property
    def _item(self) -> int:
        return 2 if self.dtype == "bfloat16" else _FLOAT

    @property
    def least_gap(self) -> float:
        """Two runs whose metrics are closer than this differ by the dtype's rounding alone."""
        return {"float32": 1e-4, "bfloat16": 0.05}[self.dtype]

    @property
    def weights(self) -> int:
        return self.shape.parameters * self._item

    def gpus(self, each: int | None = None) -> int:
        """Count the GPUs that vLLM needs, with a third to spare for its cache: a power of two.

        Each has `each` bytes, or 40 GB if that is not known.
        """
        count = 1
        while 1.5 * self.weights > count * (each or 40 * GB):
            count *= 2
        return count

    def peak(self, per_token: int, tokens: int) -> int:
        return RUNTIME_BYTES + self.weights + per_token * tokens

    def cache_per_token(self) -> int:
        return self._item * 2 * self.shape.layers * self.shape.kv_heads * self.shape.d_head

    def decoding_per_token(self) -> int:
        """Count a prompt's activations in one layer too, since `generate` runs it whole."""
        return self.cache_per_token() + self._item * (3 * self.shape.d_mlp + 8 * self.shape.d_model)

    def elicitation_per_token(self) -> int:
        logits = _FLOAT * self.shape.vocabulary // 2
        return self.decoding_per_token() + self.cache_per_token() + logits

    def saved_per_token(self) -> int:
        """What a forward pass saves for its backward pass."""
        shape = self.shape
        attention = shape.heads * shape.d_head
        # The MLP's hidden layers; q, k and v before and after rotation and the heads' outputs; both
        # norms' inputs and outputs.
        saved = self._item * (3 * shape.d_mlp + attention + shape.d_model)
        return shape.layers * (saved + _FLOAT * (4 * shape.d_model + 7 * attention))

    def scoring_per_token(self, points: int) -> int:
        """`points` is the number of interpolation steps that run together."""
        shape = self.shape
        # The gradients at a layer's five taps.
        taps = shape.layers * _FLOAT * (shape.d_model + 4 * shape.heads * shape.d_head)
        once = self.plain_run_per_token() + self._differences()
        return points * (self.saved_per_token() + taps) + once

    def circuit_run_per_token(self) -> int:
        ports = 3 * (3 * self.shape.heads + 1) * self.shape.d_model * _FLOAT
        return 3 * self.plain_run_per_token() + self._differences() + ports

    def plain_run_per_token(self) -> int:
        """What is kept of a plain run."""
        shape = self.shape
        written = self._item * (shape.heads * shape.d_head + shape.d_model)
        read = _FLOAT * 2 * (shape.kv_heads * shape.d_head + shape.d_model)
        return shape.layers * (written + read)

    def _differences(self) -> int:
        return (1 + self.shape.layers * (self.shape.heads + 1)) * self.shape.d_model * _FLOAT
