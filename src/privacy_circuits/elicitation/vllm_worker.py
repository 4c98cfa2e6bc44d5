"""Serves one vLLM engine to `vllm_backend`, as JSON lines: calls on stdin, replies on a pipe.

vLLM pins its own torch and transformers, so this file runs in vLLM's environment. It may import
nothing of ours.
"""

import json
import os
import sys
from typing import Any


class Engine:
    def start(self, **arguments: Any) -> dict[str, Any]:
        import vllm
        from vllm.platforms import current_platform

        # Not the checkpoint's own penalties and temperature.
        usual = {"enable_prefix_caching": True, "generation_config": "vllm"}
        self.llm = vllm.LLM(**usual | arguments)
        return {"name": "vllm", "version": vllm.__version__, "device": current_platform.device_type}

    def next_logprobs(self, prompts: list[list[int]], wanted: list[list[int]]) -> list[list[float]]:
        """Score the wanted tokens, however unlikely. `prompt_logprobs` would skip the cache."""
        from vllm import SamplingParams

        settings = [
            SamplingParams(temperature=0, max_tokens=1, logprob_token_ids=tokens, detokenize=False)
            for tokens in wanted
        ]
        outputs = self._run(prompts, settings)
        return [
            [output.logprobs[0][token].logprob for token in tokens]
            for output, tokens in zip(outputs, wanted, strict=True)
        ]

    def generate(
        self, prompts: list[list[int]], max_tokens: int, stop: list[int], choices: list[str] | None
    ) -> list[list[int]]:
        from vllm import SamplingParams
        from vllm.sampling_params import StructuredOutputsParams

        settings = SamplingParams(
            temperature=0,
            max_tokens=max_tokens,
            stop_token_ids=stop,
            structured_outputs=StructuredOutputsParams(choice=choices) if choices else None,
        )
        return [[t for t in out.token_ids if t not in stop] for out in self._run(prompts, settings)]

    def _run(self, prompts: list[list[int]], settings: Any) -> list[Any]:
        inputs = [{"prompt_token_ids": prompt} for prompt in prompts]
        results = self.llm.generate(inputs, settings, use_tqdm=False)
        if [list(result.prompt_token_ids) for result in results] != prompts:
            raise RuntimeError("vLLM changed the token ids of a prompt")
        return [result.outputs[0] for result in results]


def serve(replies_descriptor: int) -> None:
    engine = Engine()
    os.set_inheritable(replies_descriptor, False)
    with os.fdopen(replies_descriptor, "w", buffering=1) as replies:
        for line in sys.stdin:  # ends when the caller does, even if it is killed
            call = json.loads(line)
            print(json.dumps(getattr(engine, call.pop("method"))(**call)), file=replies)


if __name__ == "__main__":  # vLLM spawns workers that import this file
    serve(int(sys.argv[1]))
