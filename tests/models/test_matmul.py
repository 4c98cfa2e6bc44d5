import pytest
import torch

from privacy_circuits.models import matmul

pytestmark = pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="needs oneDNN")


@pytest.fixture(autouse=True)
def on_any_cpu(monkeypatch):
    monkeypatch.setattr(matmul, "prefers_onednn", lambda: True)
    monkeypatch.setattr(matmul, "_LEAST_WEIGHTS", 0)
    torch.manual_seed(0)


@pytest.mark.parametrize("rows", [(), (0,), (3,), (40,), (2, 21), (2, 3, 9)])
@pytest.mark.parametrize("learned", [False, True])
def test_products_and_their_gradients_match_float64(rows, learned):
    inputs = torch.randn(*rows, 96)[..., ::2].requires_grad_()
    weight, bias = torch.randn(70, 48, requires_grad=learned), torch.randn(70, requires_grad=True)
    leaves = [inputs, bias, *[weight] * learned]
    found = matmul.linear(inputs, weight, bias)
    exact = (inputs.double() @ weight.double().T + bias).float()
    torch.testing.assert_close(found, exact, atol=1e-4, rtol=0)
    for loss in torch.sum, lambda x: x.sin().sum():  # a sum's gradient has no strides
        ours, theirs = (
            torch.autograd.grad(loss(x), leaves, retain_graph=True) for x in (found, exact)
        )
        torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=0)


def test_only_weights_without_gaps_go_to_onednn():
    def goes(weight):
        inputs = torch.ones(16, weight.shape[1], requires_grad=True)
        return "FixedWeight" in matmul.linear(inputs, weight).grad_fn.name()

    fused = torch.randn(12, 36)
    assert goes(fused) and goes(fused.T) and goes(fused[:4])
    assert not goes(fused[:, :12]) and not goes(fused[:, :12].T)


def test_a_quickened_layer_keeps_its_hooks_and_follows_its_weights():
    model, inputs = torch.nn.Sequential(torch.nn.Linear(8, 5)), torch.ones(16, 8)
    model.requires_grad_(False)[0].register_forward_hook(lambda *call: -call[-1])
    matmul.use_fast_matmul(model)
    assert type(model[0]) is not torch.nn.Linear
    model.load_state_dict({"0.weight": torch.full((5, 8), 2.0), "0.bias": torch.ones(5)})
    assert model(inputs).unique().tolist() == [-17]
    with torch.autocast("cpu"):
        assert model(inputs).dtype == torch.bfloat16
