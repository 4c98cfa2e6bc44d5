"""Secant scores the slow way: each edge's change is pushed forwards, alone, to the metric.

There is no gradient here. A `Change` holds a value's clean and corrupted form, and the part of
their difference that is due to each edge.
"""

from typing import NamedTuple

import torch

from tests.oracle import Oracle, _capped


class Change(NamedTuple):
    clean: torch.Tensor
    corrupted: torch.Tensor
    parts: torch.Tensor  # [edges, ...]

    @property
    def mean(self):
        return (self.clean + self.corrupted) / 2

    def affine(self, f):
        return Change(f(self.clean), f(self.corrupted), f(self.parts) - f(0 * self.clean))

    def each(self, f):
        step = self.clean - self.corrupted
        tangent = (f(self.mean + 1e-7) - f(self.mean - 1e-7)) / 2e-7
        slope = torch.where(step.abs() > 1e-7, (f(self.clean) - f(self.corrupted)) / step, tangent)
        return Change(f(self.clean), f(self.corrupted), slope * self.parts)

    def times(self, other, f=torch.mul):
        parts = f(self.parts, other.mean) + f(self.mean, other.parts)
        return Change(f(self.clean, other.clean), f(self.corrupted, other.corrupted), parts)

    def plus(self, other):
        return Change(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))

    def softmax(self, unseen):
        p, p0 = (s.masked_fill(unseen, -torch.inf).softmax(-1) for s in self[:2])
        mean = torch.where((p - p0).abs() > 1e-12, (p - p0) / (p.log() - p0.log()), p)
        shift = (mean * self.parts).sum(-1, keepdim=True) / mean.sum(-1, keepdim=True)
        return Change(p, p0, mean * (self.parts - shift))


def total(changes):
    return Change(*map(sum, zip(*changes, strict=True)))


class SecantOracle(Oracle):
    def edge_scores(self, pair, edges):
        clean, corrupted = self._aligned(pair, [])
        own = dict(zip(edges, torch.eye(len(edges)).double()[:, :, None, None], strict=True))
        nodes = {"input": Change(clean["input"], corrupted["input"], torch.zeros(()))}
        biases = 0

        def read(target, port):
            stream = total(nodes.values())
            arriving = sum(own[n, target, port] * (clean[n] - corrupted[n]) for n in nodes)
            return Change(stream.clean + biases, stream.corrupted + biases, stream.parts + arriving)

        for index, block in enumerate(self.base.h if self.gpt2 else self.base.layers):
            names = [f"a{index}.h{head}" for head in range(self.heads)]
            heads = [
                self.head(index, block, head, [read(name, port) for port in "qkv"])
                for head, name in enumerate(names)
            ]
            if self.gemma:
                heads = [self.norm(block.post_attention_layernorm, z, total(heads)) for z in heads]
            beside = read(f"m{index}", "") if self.neox else None
            for name, z in zip(names, heads, strict=True):
                from_positions = own["input", name, "k"] * (z.corrupted - corrupted[name])
                nodes[name] = Change(z.clean, corrupted[name], z.parts + from_positions)
            if self.gpt2 or self.neox:
                biases = biases + (block.attn.c_proj if self.gpt2 else block.attention.dense).bias
            nodes[f"m{index}"] = self.mlp(block, beside or read(f"m{index}", ""))
        last = "ln_f" if self.gpt2 else "final_layer_norm" if self.neox else "norm"
        rows = self.model.get_output_embeddings().weight[pair.answer + pair.foil]
        logits = self.norm(getattr(self.base, last), read("logits", "")).affine(
            lambda x: x @ rows.T
        )
        cap = getattr(self.config, "final_logit_softcapping", None)
        answer, foil = logits.each(lambda x: _capped(x, cap)).parts[:, -1].T
        return (answer - foil).numpy()

    def norm(self, module, x, whole=None):
        centres = isinstance(module, torch.nn.LayerNorm)
        x = x.affine(lambda y: y - centres * y.mean(-1, keepdim=True))
        square = (whole or x).times(whole or x).affine(lambda y: y.mean(-1, keepdim=True))
        eps, bias = (module.eps, module.bias) if centres else (self.config.rms_norm_eps, 0)
        scaled = x.times(square.each(lambda m: (m + eps).rsqrt()))
        return scaled.affine(lambda y: y * (module.weight + self.gemma) + bias)

    def mlp(self, block, x):
        mlp = block.mlp
        if self.gpt2:
            return self.norm(block.ln_2, x).affine(mlp.c_fc).each(mlp.act).affine(mlp.c_proj)
        x = self.norm(
            block.pre_feedforward_layernorm if self.gemma else block.post_attention_layernorm, x
        )
        if self.neox:
            return x.affine(mlp.dense_h_to_4h).each(mlp.act).affine(mlp.dense_4h_to_h)
        if hasattr(mlp, "gate_up_proj"):
            gate, up = (
                x.affine(lambda y, n=n: mlp.gate_up_proj(y).chunk(2, -1)[n]) for n in (0, 1)
            )
            return gate.each(mlp.activation_fn).times(up).affine(mlp.down_proj)
        out = (
            x.affine(mlp.gate_proj)
            .each(mlp.act_fn)
            .times(x.affine(mlp.up_proj))
            .affine(mlp.down_proj)
        )
        return self.norm(block.post_feedforward_layernorm, out) if self.gemma else out

    def head(self, index, block, head, inputs):
        normed = [self.norm(block.ln_1 if self.gpt2 else block.input_layernorm, x) for x in inputs]
        q, k, v = (
            x.affine(lambda y, n=n: self.port(block, head, n, y)) for n, x in enumerate(normed)
        )
        if hasattr(attention := getattr(block, "self_attn", None), "q_norm"):
            q, k = self.norm(attention.q_norm, q), self.norm(attention.k_norm, k)
        q, k = (x.affine(lambda y: self.rotated(index, y)) for x in (q, k))
        scale = getattr(self.config, "query_pre_attn_scalar", self.d_head) ** -0.5
        cap = getattr(self.config, "attn_logit_softcapping", None)
        scores = q.times(k, lambda a, b: scale * a @ b.mT).each(lambda s: _capped(s, cap))
        mixed = scores.softmax(self.unseen(index, len(scores.clean))).times(v, torch.matmul)
        return mixed.affine(lambda y: y @ self.out(block, head))
