"""Edge patching the slow and plain way: one pair, one head and one edge at a time, in float64.

It uses transformers' own modules on whole prompts, and none of the engine's arithmetic.
"""

import copy
from fractions import Fraction

import torch
from transformers.models.gpt_neox.modeling_gpt_neox import apply_rotary_pos_emb


class Oracle:
    def __init__(self, model):
        self.model, self.config = copy.deepcopy(model).double(), model.config.get_text_config()
        self.base = getattr(self.model.base_model, "language_model", self.model.base_model)
        self.family = self.config.model_type
        self.gpt2, self.neox = self.family == "gpt2", self.family == "gpt_neox"
        self.gemma, self.heads = "gemma" in self.family, self.config.num_attention_heads
        self.d_head = getattr(self.config, "head_dim", 0) or self.config.hidden_size // self.heads

    def embed(self, ids):
        embedded = self.model.get_input_embeddings()(torch.tensor(ids))
        return embedded + self.base.wpe.weight[: len(ids)] if self.gpt2 else embedded

    def run(self, embedded, on_edge=lambda edge, output: output):
        """The logits and each node's output. `on_edge` hooks each (source, target, port)."""
        outputs, biases = {"input": embedded}, 0

        def read(target, port):
            return biases + sum(on_edge((name, target, port), z) for name, z in outputs.items())

        for index, block in enumerate(self.base.h if self.gpt2 else self.base.layers):
            names = [f"a{index}.h{head}" for head in range(self.heads)]
            heads = [
                self._head(index, block, head, [read(name, port) for port in "qkv"])
                for head, name in enumerate(names)
            ]
            if self.gemma:  # each head's share of the normalised sum
                heads = [self._norm(block.post_attention_layernorm, z, sum(heads)) for z in heads]
            beside = read(f"m{index}", "") if self.neox else None
            outputs |= dict(zip(names, heads, strict=True))
            if self.gpt2 or self.neox:
                biases = biases + (block.attn.c_proj if self.gpt2 else block.attention.dense).bias
            outputs[f"m{index}"] = self._mlp(block, beside if self.neox else read(f"m{index}", ""))
        last = "ln_f" if self.gpt2 else "final_layer_norm" if self.neox else "norm"
        final = self._norm(getattr(self.base, last), read("logits", ""))
        logits = self.model.get_output_embeddings()(final)
        return _capped(logits, getattr(self.config, "final_logit_softcapping", None)), outputs

    def _mlp(self, block, stream):
        if self.gemma:
            output = block.mlp(self._norm(block.pre_feedforward_layernorm, stream))
            return self._norm(block.post_feedforward_layernorm, output)
        norm = block.ln_2 if self.gpt2 else block.post_attention_layernorm
        return block.mlp(self._norm(norm, stream))

    def _head(self, index, block, head, inputs):
        normed = [self._norm(block.ln_1 if self.gpt2 else block.input_layernorm, x) for x in inputs]
        q, k, v = (self.port(block, head, port, x) for port, x in enumerate(normed))
        if hasattr(attention := getattr(block, "self_attn", None), "q_norm"):
            q, k = self._norm(attention.q_norm, q), self._norm(attention.k_norm, k)
        scores = self.rotated(index, q) @ self.rotated(index, k).T
        scores = scores / getattr(self.config, "query_pre_attn_scalar", self.d_head) ** 0.5
        scores = _capped(scores, getattr(self.config, "attn_logit_softcapping", None))
        pattern = scores.masked_fill(self.unseen(index, len(q)), -torch.inf).softmax(-1)
        return pattern @ v @ self.out(block, head)

    def unseen(self, index, tokens):
        """The future, and what lies before the layer's window."""
        kinds, back = getattr(self.config, "layer_types", None), torch.arange(tokens)
        window = getattr(self.config, "sliding_window", None)
        slides = window and (not kinds or "sliding" in kinds[index])
        back = back[:, None] - back
        return (back < 0) | (back >= (window if slides else tokens))

    def port(self, block, head, port, normed):
        """One head's q (0), k (1) or v (2)."""
        if self.gpt2:
            return block.attn.c_attn(normed).chunk(3, -1)[port].chunk(self.heads, -1)[head]
        if self.neox:
            joint = block.attention.query_key_value(normed)
            return joint.chunk(self.heads, -1)[head].chunk(3, -1)[port]
        attention, counts = block.self_attn, [self.heads, *[self.config.num_key_value_heads] * 2]
        if hasattr(attention, "qkv_proj"):
            whole = attention.qkv_proj(normed).split([n * self.d_head for n in counts], -1)[port]
        else:
            whole = getattr(attention, f"{'qkv'[port]}_proj")(normed)
        return whole.chunk(counts[port], -1)[head * counts[port] // self.heads]

    def out(self, block, head):
        if self.gpt2:
            return block.attn.c_proj.weight.chunk(self.heads)[head]
        projection = block.attention.dense if self.neox else block.self_attn.o_proj
        return projection.weight.T.chunk(self.heads)[head]

    def rotated(self, index, x):
        if self.gpt2 or (self.family == "smollm3" and not self.config.no_rope_layers[index]):
            return x
        kind = [self.config.layer_types[index]] if self.family == "gemma3_text" else []
        angles = self.base.rotary_emb(x, torch.arange(x.shape[-2])[None], *kind)
        return apply_rotary_pos_emb(*[x.reshape(1, -1, *x.shape[-2:])] * 2, *angles)[0].view_as(x)

    def _norm(self, module, stream, whole=None):
        if isinstance(module, torch.nn.LayerNorm):
            return module(stream)
        # transformers' RMSNorm would drop to float32, which is too coarse for finite differences.
        mean_square = (stream if whole is None else whole).square().mean(-1, keepdim=True)
        gain = module.weight + self.gemma
        return gain * stream / (mean_square + self.config.rms_norm_eps).sqrt()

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
        mapped = counterparts(pair.clean, pair.corrupted)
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
        """The metric at a point of the path, with nudge × (clean − corrupted) on each edge."""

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


def counterparts(clean, corrupted):
    """Each clean position's corrupted one, by the manual's rule."""
    before = after = 0
    while before < min(len(clean), len(corrupted)) - 1 and clean[before] == corrupted[before]:
        before += 1
    room = min(len(clean), len(corrupted) - 1) - before  # the corrupted span is never empty
    while after < room and clean[-1 - after] == corrupted[-1 - after]:
        after += 1
    own, last = len(clean) - before - after, len(corrupted) - before - after - 1
    span = [round(Fraction(n * last, own - 1)) if own > 1 else last for n in range(own)]
    return [*range(before), *(before + n for n in [*span, *range(last + 1, last + 1 + after)])]


def _capped(values, cap):
    return cap * (values / cap).tanh() if cap else values
