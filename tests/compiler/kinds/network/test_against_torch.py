"""Random graphs give what torch gives, and learn by torch's gradients."""

import numpy as np
import pytest

from support.graphs import code_of, ruff
from support.networks import MOODS, give_random_weights, random_inputs, random_network
from wirework.compiler import load, torch_module
from wirework.runtime import Vec3

torch = pytest.importorskip("torch", reason="the `train` extra is not installed")


def row_of(module, inputs):
    """Worked out from the columns' names, and not by the code under test."""
    values = inputs | {"reach": float(np.linalg.norm(list(inputs["at"]))) * inputs["a"]}
    numbers = []
    for column in module.columns:
        name, _, part = column.partition(".")
        value = values[name]
        numbers.append(value == part if name == "mood" else getattr(value, part, value))
    return torch.tensor([numbers], dtype=torch.float32)


def random_wanted(random):
    return {
        "p": random.normal(),
        "q": random.normal(),
        "heading": Vec3(*random.normal(size=3)),
        "picked": str(random.choice(MOODS)),
        "yes": bool(random.random() < 0.5),
        "level": random.random(),
        "both": random.normal(size=2).tolist(),
    }


def as_tensor(value):
    if isinstance(value, str):
        return torch.tensor([MOODS.index(value)])
    return torch.tensor(np.array(value, float).reshape(1, -1))


@pytest.mark.parametrize("seed", range(40))
def test_outputs_and_gradients_are_torchs(seed, write):
    path, random = write("net.graph.toml", random_network(seed)), np.random.default_rng(seed)
    model = give_random_weights(path, seed).model
    module, graph = torch_module(path), load(path)
    for _ in range(3):
        inputs, instance = random_inputs(random), graph()
        given, row = instance(**inputs), row_of(module, inputs)
        for name, tensor in module(row).items():
            expected = tensor[0].tolist()
            found = getattr(given, {"picked": "chances", "yes": "odds"}.get(name, name))
            assert np.ravel(found).tolist() == pytest.approx(expected, rel=1e-5, abs=1e-5)
            if name == "picked":
                assert given.picked == MOODS[np.argmax(expected)]
                assert given.sure == pytest.approx(max(expected), abs=1e-5)
            if name == "yes":
                assert given.yes == (expected[0] > 0.5)

        names = [name for name in model.targets if random.random() < 0.7] or list(model.targets)
        wanted = {name: value for name, value in random_wanted(random).items() if name in names}
        module.zero_grad()
        loss = module.loss(row, {name: as_tensor(value) for name, value in wanted.items()})
        loss.backward()
        assert instance.learn(inputs, wanted, rate=0.5) == pytest.approx(loss.item(), 1e-4, 1e-5)
        learned = instance.snapshot()["learned"]["weights"]
        for name in (name for name, layer in model.layers.items() if layer.has_weights):
            linear = module.layer(name)
            for key, before in ((name, linear.weight), (f"{name}/bias", linear.bias)):
                slope = (before.detach().numpy() - learned[key]) / 0.5
                expected = 0 * slope if before.grad is None else before.grad.numpy()
                assert slope == pytest.approx(expected, rel=1e-4, abs=1e-4), key


def test_random_graphs_pass_ruff_and_debug_builds_only_add_traces(write, tmp_path):
    for seed in range(25):
        path = write(f"{seed}/net.graph.toml", random_network(seed))
        code, debug = code_of(path), code_of(path, debug=True)
        write(f"code/net{seed}.py", code), write(f"code/debug{seed}.py", debug)
        kept = [line for line in debug.splitlines() if "trace" not in line]
        assert [
            line for line in code.splitlines() if line not in kept and "import" not in line
        ] == []
    assert ruff("check", tmp_path / "code") + ruff("format", "--diff", tmp_path / "code") == ""


def test_building_the_module_draws_none_of_torchs_random_numbers(write):
    state = torch.get_rng_state()
    torch_module(write("net.graph.toml", random_network(0)))
    assert torch.equal(state, torch.get_rng_state())
