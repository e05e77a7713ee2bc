import getpass
import shutil
from types import SimpleNamespace

import huggingface_hub
import pytest
import torch

from analogyzoo import ZooError, evaluate, export, load_model, push, train
from support import tiny_recipe, to_file, write_raven


def test_nothing_shared_names_a_path_a_user_or_a_token(raven_model, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    write_raven(tmp_path / "alice/data")
    changes = {"benchmark.path": str(tmp_path / "alice/data"), "train.start_from": str(raven_model)}
    run = train(tiny_recipe(changes, "raven"), tmp_path / "run")
    shared = export(run, tmp_path / "shared")
    evaluate(run, f"raven={tmp_path / 'alice/data'}").write(shared / "result.json")
    content = b"".join(file.read_bytes() for file in shared.iterdir())
    assert not any(word.encode() in content for word in ("alice", "hf_secret", f"of-{getpass.getuser()}"))
    assert "Supervision | answers only" in (shared / "README.md").read_text()
    torch.testing.assert_close(load_model(shared).network.state_dict(), load_model(run).network.state_dict())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("extends: /somewhere/else.yaml", "unknown key 'extends'"),
        ("score_columns: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("benchmark: {name: huggingface, dataset: some/thing}", "must state the shape"),
        ("encoder: os:system", "unknown encoder"),
    ],
)
def test_a_strangers_recipe_loads_no_code_and_no_data(line, message, raven_model, tmp_path):
    folder = shutil.copytree(raven_model, tmp_path / "model")
    usual = {"benchmark": "raven-synth", "encoder": "cnn", "reasoner": "cosine", "loss": "cross-entropy"}
    kept = [f"{key}: {value}" for key, value in usual.items() if not line.startswith(key)]
    (folder / "recipe.yaml").write_text("\n".join([*kept, line]))
    with pytest.raises(ZooError, match=message):
        load_model(folder)


def test_a_model_goes_to_the_hub_privately_and_comes_back(raven_model, tmp_path, monkeypatch):
    repositories = {"me/open": False}
    hub = SimpleNamespace(
        create_repo=lambda id, private, exist_ok: repositories.setdefault(id, private),
        model_info=lambda id: SimpleNamespace(private=repositories[id]),
        update_repo_settings=lambda id, private: repositories.update({id: private}),
        upload_folder=lambda repo_id, folder_path: shutil.copytree(folder_path, tmp_path / repo_id, dirs_exist_ok=True),
    )
    monkeypatch.setattr(huggingface_hub, "HfApi", lambda: hub)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda id, **_: tmp_path / id)
    push(raven_model, "me/mine")
    assert repositories["me/mine"] and not (tmp_path / "me/mine/last.safetensors").exists()
    assert load_model("me/mine").folder.name == "mine"
    with pytest.raises(ZooError, match="is public"):
        push(raven_model, "me/open")
    push(raven_model, "me/mine", public=True)
    assert not repositories["me/mine"]


@pytest.mark.parametrize("change", [{"reasoner.classifier": [10**9]}, {"reasoner.classifier": [8] * 2000}])
def test_a_strangers_recipe_cannot_build_a_huge_model(change, raven_model, tmp_path):
    folder = shutil.copytree(raven_model, tmp_path / "model")
    to_file(tiny_recipe(change), folder / "recipe.yaml")
    with pytest.raises(ZooError, match="past the limit of 32 times its weights"):
        load_model(folder)
