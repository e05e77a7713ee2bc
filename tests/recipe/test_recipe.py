from itertools import pairwise

import pytest

from analogyzoo import ZooError, load_recipe
from analogyzoo.recipe import load_benchmark, to_yaml
from analogyzoo.recipe.registry import installed


@pytest.mark.parametrize("name", sorted(installed().recipes()))
def test_shipped_recipes_survive_a_round_trip(name, tmp_path):
    recipe = load_recipe(name)
    (tmp_path / "copy.yaml").write_text(to_yaml(recipe))
    assert load_recipe(tmp_path / "copy.yaml") == recipe


def test_extends_is_relative_to_the_file_and_overrides_come_last(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "base.yaml").write_text("extends: drnet\ntrain: {steps: 5, seed: 3}")
    (tmp_path / "sub" / "mine.yaml").write_text("extends: ../base.yaml\ntrain.steps: 7\nencoder: {first: {kernel: 3}}")
    recipe = load_recipe(tmp_path / "sub" / "mine.yaml", ["train.optimizer.lr=1e-2", "train.seed=4"])
    train = recipe.train
    assert (train.steps, train.seed, train.optimizer.lr, train.batch_size) == (7, 4, 0.01, 256)
    assert (recipe.encoder.first.name, recipe.encoder.first.kernel) == ("cnn", 3)


def test_a_new_name_drops_the_old_options():
    assert load_recipe("paired-vit", ["encoder.name=timm"]).encoder.backbone == "resnet18"
    assert load_recipe("paired-vit", ["benchmark.name=kiva-synth"]).benchmark.mix == []
    assert load_recipe("paired-vit-small", ["encoder.name=paired-vit"]).encoder.depth == 6
    assert load_recipe("paired-vit-small", ["encoder=paired-vit"]).encoder.depth is None
    assert load_recipe("drnet", ["train.optimizer.name=adamw"]).train.optimizer.weight_decay == 1e-6


def test_overrides_reach_list_items_and_default_components():
    assert load_recipe("paired-vit", ["benchmark.mix.0.seed=5"]).benchmark.mix[0].seed == 5
    assert load_recipe("drnet", ["encoder=dual-stream", "encoder.second.depth=2"]).encoder.second.depth == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("train: {stepz: 5}", ["train.stepz", "Did you mean 'steps'"]),
        ("encoders: cnn", ["encoders", "Did you mean 'encoder'"]),
        ("encoder: dual-strem", ["encoder", "Did you mean 'dual-stream'"]),
        ("encoder: {first: {kernal: 3}}", ["encoder.first.kernal", "Did you mean 'kernel'"]),
        ("encoder: {fusion: aut-l3}", ["encoder.fusion", "Did you mean 'aut-l"]),
        ("loss: {temprature: 3}", [": loss.temprature", "Did you mean 'temperature'"]),
        ("train: {steps: many}", ["train.steps", "integer", "'many'"]),
        ("train: {steps: true}", ["train.steps", "integer"]),
        ("train: {batch_size: 0}", ["train.batch_size", "greater than 0"]),
        ("train: 5", ["train", "mapping"]),
        ("reasoner: [cosine]", ["reasoner", "name of one reasoner"]),
        ("loss: triplet", ["loss", "context's own vector"]),
        ("benchmark: kiva", ["benchmark", "for testing only"]),
        ("benchmark: {name: kiva-synth, mix: [kiva-adults]}", ["benchmark.mix.0", "for testing only"]),
        ("benchmark: {name: a-i-raven/color, mix: [i-raven]}", ["benchmark.mix.0", "holds out: colour arithmetic"]),
        ("loss: [cross-entropy, {name: auxiliary, heads: [{label: colur}]}]", ["Did you mean 'colour'"]),
        ("train: &a {optimizer: *a}", ["contains itself"]),
        ("train: " + "[" * 5000, ["limit of 20 levels"]),
        (
            "a: &a [1,1,1,1,1,1,1,1,1,1]\n"
            + "\n".join(f"{b}: &{b} [{f'*{a},' * 10}]" for a, b in pairwise("abcdefghi")),
            ["limit of 10,000 values"],
        ),
        ("encoder: {first: {size: 12000}}", ["encoder.first.size", "limit of 1,024"]),
        ("loss: [cross-entropy, auxiliary]", ["flip would falsify the label 'rule'"]),
        ("loss: auxiliary", ["never trains the scores"]),
        ("train: {seed: 1, seed: 2}", ["line 2", "duplicate key"]),
        ("train:\n\tsteps: 5", ["line 3", "not tabs"]),
        ("encoder: !!python/object/apply:os.getcwd []", ["not valid YAML"]),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_remedy(text, expected, tmp_path):
    (tmp_path / "mine.yaml").write_text(f"extends: drnet\n{text}\n")
    with pytest.raises(ZooError) as error:
        load_recipe(tmp_path / "mine.yaml")
    for part in ["mine.yaml", *expected]:
        assert part in str(error.value)


def test_a_mistake_is_blamed_on_the_layer_that_made_it(tmp_path):
    (tmp_path / "base.yaml").write_text("extends: drnet\ntrain: {stepz: 5}")
    (tmp_path / "mine.yaml").write_text("extends: base.yaml\ntrain: {seed: 1}")
    with pytest.raises(ZooError, match=r"base\.yaml: train\.stepz"):
        load_recipe(tmp_path / "mine.yaml")
    with pytest.raises(ZooError, match=r"override train\.seed=x: train\.seed"):
        load_recipe("drnet", ["train.seed=x"])


def test_unfindable_recipes(tmp_path):
    (tmp_path / "loop.yaml").write_text("extends: loop.yaml")
    with pytest.raises(ZooError, match="extending itself"):
        load_recipe(tmp_path / "loop.yaml")
    with pytest.raises(ZooError, match="Did you mean 'drnet'"):
        load_recipe("dr-net")
    with pytest.raises(ZooError, match="key=value"):
        load_recipe("drnet", ["train.steps"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_recipe_saved_on_windows(encoding, tmp_path):
    (tmp_path / "mine.yaml").write_bytes("extends: drnet\r\ntrain:\r\n  seed: 9  # é\r\n".encode(encoding))
    assert load_recipe(tmp_path / "mine.yaml").train.seed == 9


def test_benchmark_arguments(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    options = load_benchmark("i-raven=~/my data/a=b")
    assert options.path == tmp_path / "my data" / "a=b"
    assert options.model_dump(mode="json")["path"] == "~/my data/a=b"
    with pytest.raises(ZooError, match="Did you mean 'i-raven'"):
        load_benchmark("iraven=x")


def test_the_published_hyperparameters():
    train = load_recipe("paired-vit").train
    assert train.steps * train.batch_size * train.accumulation == 20 * 65_536
    assert (train.optimizer.lr, train.optimizer.groups[0].lr, train.optimizer.weight_decay) == (
        3e-4,
        3e-5,
        1e-4,
    )
    train = load_recipe("drnet").train
    assert (train.batch_size, train.patience, train.augment.flip_vertical) == (256, 20, 0.3)
