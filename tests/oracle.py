"""Edge patching the slow and plain way: one pair, one head and one edge at a time, in float64.

It uses transformers' own modules on whole prompts, and none of the engine's arithmetic.
"""

import copy

import torch
from transformers.models.llama.modeling_llama import apply_rotary_pos_emb


class Oracle:
    def __init__(self, model):
        self.model = copy.deepcopy(model).double()
        self.base, self.gpt2 = self.model.base_model, model.config.model_type == "gpt2"
        self.heads = model.config.num_attention_heads
        self.d_head = model.config.hidden_size // self.heads

    def embed(self, ids):
        embedded = self.model.get_input_embeddings()(torch.tensor(ids))
        return embedded + self.base.wpe.weight[: len(ids)] if self.gpt2 else embedded

    def run(self, embedded, on_edge=lambda edge, output: output):
        """The logits and every node's output. `on_edge` is the hook of each (source, target, port)."""
        outputs, biases = {"input": embedded}, 0

        def read(target, port, sources):
            return biases + sum(on_edge((name, target, port), outputs[name]) for name in sources)

        for index, block in enumerate(self.base.h if self.gpt2 else self.base.layers):
            earlier = list(outputs)
            for head in range(self.heads):
                name = f"a{index}.h{head}"
                outputs[name] = self._head(block, head, [read(name, p, earlier) for p in "qkv"])
            if self.gpt2:
                biases = biases + block.attn.c_proj.bias
            norm = block.ln_2 if self.gpt2 else block.post_attention_layernorm
            outputs[f"m{index}"] = block.mlp(_norm(norm, read(f"m{index}", "", list(outputs))))
        final = _norm(
            self.base.ln_f if self.gpt2 else self.base.norm, read("logits", "", list(outputs))
        )
        return self.model.lm_head(final), outputs

    def _head(self, block, head, inputs):
        own = slice(head * self.d_head, (head + 1) * self.d_head)
        if self.gpt2:
            joint = [block.attn.c_attn(block.ln_1(x)).chunk(3, -1) for x in inputs]
            q, k, v = (joint[port][port][:, own] for port in range(3))
            out = block.attn.c_proj.weight[own]
        else:
            attention = block.self_attn
            group = head // attention.num_key_value_groups
            shared = slice(group * self.d_head, (group + 1) * self.d_head)
            q, k, v = (_norm(block.input_layernorm, x) for x in inputs)
            q, k = attention.q_proj(q)[:, own], attention.k_proj(k)[:, shared]
            v = attention.v_proj(v)[:, shared]
            angles = self.base.rotary_emb(q, torch.arange(len(q))[None])
            q, k = (x[0, 0] for x in apply_rotary_pos_emb(q[None, None], k[None, None], *angles))
            out = attention.o_proj.weight[:, own].T
        future = torch.ones(len(q), len(q), dtype=torch.bool).triu(1)
        return (q @ k.T / self.d_head**0.5).masked_fill(future, -torch.inf).softmax(-1) @ v @ out

    def metric(self, name, pair, logits_after):
        """`logits_after(tokens)` runs the prompt with those tokens appended."""
        last = logits_after([])[-1]
        if name == "kl":
            clean = self.run(self.embed(pair.clean))[0][-1].log_softmax(-1)
            return -(clean.exp() * (clean - last.log_softmax(-1))).sum()

        def of(label):
            if name == "logprob-diff":
                logprobs = logits_after(label[:-1])[-len(label) :].log_softmax(-1)
                return sum(logprobs[place, token] for place, token in enumerate(label))
            return last[label].quantile(0.5) if name == "median-logit" else last[label].max()

        return of(pair.answer) - of(pair.foil)

    def _aligned(self, pair, extra):
        """The clean outputs, and the corrupted ones at the positions that they map to."""
        mapped = [*range(pair.shared), *pair.position_map()]
        mapped += range(len(pair.corrupted), len(pair.corrupted) + len(extra))
        corrupted = self.run(self.embed(pair.corrupted + extra))[1]
        return self.run(self.embed(pair.clean + extra))[1], {
            n: z[mapped] for n, z in corrupted.items()
        }

    def patched(self, pair, circuit, metric="logit-diff"):
        def logits_after(extra):
            clean, corrupted = self._aligned(pair, extra)
            return self.run(clean["input"], lambda e, z: z if e in circuit else corrupted[e[0]])[0]

        return self.metric(metric, pair, logits_after).item()

    def nudged(self, pair, nudges, point=1.0, metric="logit-diff"):
        """The metric at a point of the path, with nudge × (clean − corrupted) added on each edge."""

        def logits_after(extra):
            clean, corrupted = self._aligned(pair, extra)
            start = corrupted["input"] + point * (clean["input"] - corrupted["input"])
            return self.run(
                start, lambda e, z: z + nudges.get(e, 0) * (clean[e[0]] - corrupted[e[0]])
            )[0]

        return self.metric(metric, pair, logits_after)

    def scores(self, pair, edges, points, metric="logit-diff"):
        nudges = torch.zeros(len(edges), dtype=torch.float64, requires_grad=True)
        by_edge = dict(zip(edges, nudges, strict=True))
        (
            sum(self.nudged(pair, by_edge, point, metric) for point in points) / len(points)
        ).backward()
        return nudges.grad.numpy()


def _norm(module, stream):
    if isinstance(module, torch.nn.LayerNorm):
        return module(stream)
    # transformers' RMSNorm would drop to float32, which is too coarse for finite differences.
    mean_square = stream.square().mean(-1, keepdim=True)
    return module.weight * stream / (mean_square + module.variance_epsilon).sqrt()
