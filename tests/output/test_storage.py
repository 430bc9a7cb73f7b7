import errno
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import omicdag as od
from omicdag.errors import InputError
from omicdag.model.result import COVARIATE_EFFECT_COLUMNS
from omicdag.output.methods_text import methods_text
from omicdag.output.store import storage
from omicdag.output.store.folder import check_writable, replacing
from omicdag.output.store.record import RESULT, FolderKind
from omicdag.output.store.storage import load, save
from omicdag.output.store.table_file import TableFile
from tests.output.results import (
    AWKWARD_NAMES,
    SHAREABLE,
    all_text,
    edge,
    make_result,
    small_study,
    table,
)

EDITED = "network.edited.xlsx"
FORMAT_1 = Path(__file__).parent / "format_1"


def with_covariates():
    effects = table([("TP53", "batch=SITE-B", 1.5, 1.0, 2.0)], COVARIATE_EFFECT_COLUMNS)
    return replace(small_study(), covariate_effects=effects)


def assert_same(loaded, original):
    for name in ("edges", "ranking", "near_misses", "nodes", "covariate_effects"):
        pd.testing.assert_frame_equal(getattr(loaded, name), getattr(original, name), atol=0)
    assert loaded.run == original.run
    np.testing.assert_equal(loaded.arrays, original.arrays)


def visible(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


names = st.one_of(
    st.sampled_from([*AWKWARD_NAMES, "nan", "true", "'=x", "'", "<r>&</r>"]),
    st.text("ab1 '\"\t\n\r=+-@#\\<&β\x01", min_size=1, max_size=5),
)


@settings(derandomize=True, deadline=None, max_examples=30, database=None)
@given(
    st.lists(names, min_size=1, max_size=6, unique=True),
    st.floats(-1e6, 1e6, allow_subnormal=False),
    st.sampled_from([0.75, float("nan")]),
    st.booleans(),
)
def test_any_result_survives_saving(tmp_path_factory, ids, effect, support, directed):
    values = {"effect": effect, "support": support, "directed": directed}
    edges = [edge(ids[0], other, note=other, **values) for other in ids[1:]]
    result = make_result(edges, isolated=ids, labels={ids[0]: ids[-1]})
    folder = tmp_path_factory.mktemp("result")
    save(result, folder)
    assert_same(load(folder), result)


def test_edges_file_is_exactly_as_documented(tmp_path):
    save(make_result([edge("=A", 'b"\t', support=2 / 3, effect=-0.0, p_value=np.nan)]), tmp_path)
    assert (tmp_path / "edges.tsv").read_bytes() == (
        b"source\ttarget\tdirected\tsupport\tdirection_support\teffect\teffect_type\teffect_low\t"
        b"effect_high\tp_value\tarrow_reason\tassumed\tin_dag\tnote\talternatives\n"
        b'\'=A\t"b""\t"\ttrue\t0.666667\t0.8\t0\tstandardised_slope\t0.25\t0.75\t\tcollider\t'
        b"false\ttrue\t\t\n"
    )


def test_display_names_get_columns_of_their_own(tmp_path):
    save(make_result([edge("7157", "4193")], labels={"7157": "TP53"}), tmp_path)
    row = pd.read_csv(tmp_path / "edges.tsv", sep="\t", dtype=str).iloc[0]
    assert (row["source"], row["source_label"], row["target_label"]) == ("7157", "TP53", "4193")


def test_saving_twice_gives_the_same_bytes(tmp_path):
    save(with_covariates(), tmp_path / "a")
    save(with_covariates(), tmp_path / "deeper" / "b")
    assert visible(tmp_path / "a") == visible(tmp_path / "deeper" / "b")
    assert_same(load(tmp_path / "a"), with_covariates())


def test_without_data_no_file_knows_a_sample(tmp_path):
    save(small_study(), tmp_path, data=False)
    assert not any(b"PATIENT" in all_text(path) for path in tmp_path.iterdir())
    assert list(load(tmp_path).arrays) == ["features"]


def test_shareable_files_hold_no_sample_id_or_sheet_value(tmp_path):
    result = with_covariates()
    result.run["settings"]["event"] = "DECEASED"
    result.run["inputs"] = {"PATIENT-list.tsv": "0" * 64}
    save(result, tmp_path)
    assert b"PATIENT-7" in all_text(tmp_path / "run.json")
    for name in SHAREABLE:
        content = all_text(tmp_path / name)
        assert not [secret for secret in (b"PATIENT", b"SITE-B", b"DECEASED") if secret in content]


def test_a_new_result_removes_stale_files_and_keeps_the_users(tmp_path):
    save(with_covariates(), tmp_path)
    (tmp_path / ".checkpoints").mkdir()
    (tmp_path / "notes.txt").write_text("mine")
    save(small_study(), tmp_path)
    assert not (tmp_path / "covariate_effects.tsv").exists()
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert [path.name for path in tmp_path.iterdir() if path.is_dir()] == [".checkpoints"]


@pytest.mark.parametrize("name", ["edges.tsv", "run.json", "report.html"])
def test_a_users_file_with_one_of_our_names_is_refused(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match=name):
        save(small_study(), tmp_path)
    assert visible(tmp_path) == {name: b"{}"}


def test_a_users_file_added_to_a_result_is_refused_too(tmp_path):
    save(small_study(), tmp_path)
    (tmp_path / "covariate_effects.tsv").write_text("mine")
    with pytest.raises(InputError, match="covariate_effects"):
        check_writable(tmp_path)


def test_checking_creates_nothing_and_refuses_a_file(tmp_path):
    check_writable(tmp_path / "new" / "deeper")
    assert not list(tmp_path.iterdir())
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="not a folder"):
        check_writable(tmp_path / "file" / "inside")


@pytest.mark.parametrize(
    ("fault", "seen_as"),
    [(OSError(errno.ENOSPC, "No space left"), InputError), (KeyboardInterrupt, KeyboardInterrupt)],
)
def test_a_failed_save_leaves_the_earlier_result(tmp_path, monkeypatch, fault, seen_as):
    save(with_covariates(), tmp_path)
    before = visible(tmp_path)

    def fail(*args, **options):
        raise fault

    monkeypatch.setattr(np, "savez", fail)
    with pytest.raises(seen_as):
        save(make_result([edge("A", "B")]), tmp_path)
    assert visible(tmp_path) == before
    assert len(list(tmp_path.iterdir())) == len(before)


def test_a_kill_at_any_step_leaves_one_whole_result(tmp_path, monkeypatch):
    folder, old, new = tmp_path / "live", with_covariates(), make_result([edge("A", "B")])
    save(old, folder)
    (folder / "network.xlsx").write_text("mine")
    old_files, snapshots = visible(folder), []

    def copying_first(step):
        def copy_then_step(*args, **options):
            snapshots.append(shutil.copytree(folder, tmp_path / str(len(snapshots))))
            return step(*args, **options)

        return copy_then_step

    with monkeypatch.context() as patch:
        for name in ("rename", "replace", "unlink", "rmdir"):
            patch.setattr(Path, name, copying_first(getattr(Path, name)))
        patch.setattr(storage, "_write_shareable", lambda result, draft: None)
        save(new, folder)
    new_files = visible(folder)
    without_edited = {name: content for name, content in new_files.items() if name != EDITED}

    assert len(snapshots) > 10
    for snapshot in snapshots:
        taken_over = (snapshot / ".omicdag-complete").exists() or visible(snapshot) != old_files
        assert_same(load(snapshot), new if taken_over else old)
        files = visible(snapshot)
        assert files.items() <= old_files.items() or files.items() <= new_files.items()
        assert "run.json" not in files or files in (old_files, new_files, without_edited)
        with replacing(snapshot, RESULT, {}):
            pass
        assert sorted(path.name for path in snapshot.iterdir()) == [EDITED, "run.json"]
        assert (snapshot / EDITED).read_text() == "mine"


def test_edited_files_are_kept_under_new_names(tmp_path, caplog):
    for text in ("first", "second"):
        save(small_study(), tmp_path)
        (tmp_path / "network.xlsx").write_text(text)
    (tmp_path / "edges.tsv").write_text("sorted")
    save(small_study(), tmp_path)
    assert {name: text for name, text in visible(tmp_path).items() if "edited" in name} == {
        EDITED: b"first",
        "network.edited-2.xlsx": b"second",
        "edges.edited.tsv": b"sorted",
    }
    assert "network.edited-2.xlsx" in caplog.text
    assert_same(load(tmp_path), small_study())


@pytest.mark.parametrize("tries_before_opening", [0, 1])
def test_a_file_held_open_is_named_and_nothing_changes(tmp_path, monkeypatch, tries_before_opening):
    save(with_covariates(), tmp_path)
    before, move, tries = visible(tmp_path), Path.replace, []

    def move_unless_open(path, target):
        if path == tmp_path / "network.xlsx":
            tries.append(target)
            if len(tries) > tries_before_opening:
                raise PermissionError(errno.EACCES, "It is being used by another process")
        return move(path, target)

    monkeypatch.setattr(Path, "replace", move_unless_open)
    with pytest.raises(InputError, match=r"network\.xlsx.*Close it"):
        save(make_result([edge("A", "B")]), tmp_path)
    assert visible(tmp_path) == before
    assert len(list(tmp_path.iterdir())) == len(before)


def test_one_kind_of_result_never_replaces_another(tmp_path):
    kind = FolderKind("comparison", 1, ("differences.tsv", "report.html"))
    with replacing(tmp_path, kind, {}) as draft:
        (draft / "differences.tsv").write_text("source")
    for attempt in (load, check_writable):
        with pytest.raises(InputError, match="holds an omicdag comparison"):
            attempt(tmp_path)


def test_a_table_replaces_only_one_of_its_own_kind(tmp_path):
    path, rows = tmp_path / "out.tsv", pd.DataFrame({"node": ["A"], "=count": [1234567]})
    for _ in range(2):
        TableFile(path, ["node"]).write(rows)
    assert path.read_text() == "node\t'=count\nA\t1234567\n"
    for other, columns in [(path, ["no"]), (tmp_path, ["node"]), (path / "x", ["node"])]:
        with pytest.raises(InputError, match=other.name):
            TableFile(other, columns)


def damaged(record):
    """Each way of losing one entry of the first two levels, or changing its type."""
    for key, value in record.items():
        yield {name: part for name, part in record.items() if name != key}
        yield record | {key: True}
        if key in ("settings", "data", "outcome"):
            for lost in value:
                yield record | {key: {name: part for name, part in value.items() if name != lost}}


@pytest.mark.parametrize("version", [1, 2])
def test_a_damaged_record_is_named(tmp_path, version):
    if version == 1:
        shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    else:
        save(small_study(), tmp_path)
    record = json.loads((tmp_path / "run.json").read_bytes())
    for broken in [[], *damaged(record)]:
        (tmp_path / "run.json").write_text(json.dumps(broken))
        with pytest.raises(InputError, match=r"run\.json"):
            load(tmp_path)
    (tmp_path / "run.json").write_text(json.dumps(record, indent=8), newline="\r\n")
    assert len(load(tmp_path).edges)


def test_a_newer_format_is_refused(tmp_path):
    save(small_study(), tmp_path)
    record = json.loads((tmp_path / "run.json").read_bytes())
    assert record["format_version"] == 2
    (tmp_path / "run.json").write_text(json.dumps({**record, "format_version": 3}))
    with pytest.raises(InputError, match="Upgrade"):
        load(tmp_path)


@pytest.mark.parametrize("name", ["edges.tsv", "covariate_effects.tsv", "model.npz", "run.json"])
def test_a_cut_or_missing_file_is_named(tmp_path, name):
    save(with_covariates(), tmp_path)
    path = tmp_path / name
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match=name):
        load(tmp_path)
    path.unlink()
    with pytest.raises(InputError, match=name):
        load(tmp_path)


@settings(derandomize=True, deadline=None, max_examples=10, database=None)
@given(
    st.integers(0, 1000),
    st.sampled_from([None, "survival", "binary", "continuous"]),
    st.sampled_from(["anneal", "chow-liu"]),
    st.booleans(),
    st.booleans(),
)
def test_any_learned_result_survives_saving(tmp_path_factory, seed, kind, method, discrete, adjust):
    simulation = od.simulate(8, 80, batches=2, outcome=kind, seed=seed)
    data = (simulation.data > 0).astype(int) if discrete else simulation.data
    outcome = od.Survival("time", "event") if kind == "survival" else kind and "outcome"
    options = {"method": method, "outcome": outcome, "adjust": ["batch"] * adjust}
    result = od.learn(od.read(data, samples=simulation.sheet), **options).result
    folder = tmp_path_factory.mktemp("result")
    save(result, folder)
    assert_same(load(folder), result)


def test_a_result_saved_in_format_1_opens_whole(tmp_path):
    """The folder is never to be written again: it stands for the results that users have kept."""
    network = od.load(FORMAT_1)
    for name in ("edges", "ranking", "near_misses", "nodes", "covariate_effects"):
        written = pd.read_csv(FORMAT_1 / f"{name}.tsv", sep="\t", keep_default_na=False)
        loaded = getattr(network, name)
        assert len(written)
        assert (list(loaded)[: written.shape[1]], len(loaded)) == (list(written), len(written))
        assert loaded.iloc[:, 0].tolist() == written.iloc[:, 0].tolist()

    assert network.nodes["kind"].tolist() == ["continuous"] * 6 + ["survival"]
    assert set(network.nodes["samples"]) == {50}
    methods = methods_text(network.result)
    for fact in ("adjusted for batch", "5 subsamples", "within 10%", "Cox", "Arrows were"):
        assert fact in methods.paragraph
    assert len(methods.references) == 4

    edge = pd.read_csv(FORMAT_1 / "edges.tsv", sep="\t").query("target == 'time'").iloc[0]
    explanation = network.explain(edge["source"], "time")
    assert explanation.adjusted.effect == edge["effect"]
    assert explanation.marginal.p_value < 0.05

    model = network.result.arrays
    sheet = pd.DataFrame({"time": model["sample_outcome"], "event": model["sample_events"]})
    data = pd.DataFrame(model["adjusted"].T, columns=model["features"])
    replication = network.replicate(od.read(data, samples=sheet))
    assert replication.share == 1
    assert replication.prediction.network.value > 0.6

    network.save(tmp_path)
    assert_same(load(tmp_path), network.result)


def test_a_result_saved_in_format_2_opens_whole(tmp_path):
    """Never to be written again either. In its study, B is A plus noise, and C shortens life."""
    folder = FORMAT_1.with_name("format_2")
    network = od.load(folder)
    assert network.signals["node"].tolist() == ["rna:C"]
    assert set(network.factors["factor"]) == {"factor 1", "factor 2"}
    assert network.nodes.set_index("name")["tier"][["mut:A", "rna:A"]].tolist() == [1, 2]
    assert network.explain("rna:A", "rna:B").marginal.p_value < 1e-6

    drawn = network.sample(2_000)
    assert np.polyfit(drawn["rna:A"], drawn["rna:B"], 1)[0] == pytest.approx(1, abs=0.2)
    tables = {name: drawn.filter(like=f"{name}:") for name in ("mut", "rna")}
    cohort = od.read({name: rows.rename(columns=lambda n: n[4:]) for name, rows in tables.items()})
    assert np.corrcoef(network.predict(cohort)["prediction"], drawn["rna:C"])[0, 1] > 0.9

    network.save(tmp_path)
    for path in folder.glob("*.tsv"):
        written, kept = (pd.read_csv(at, sep="\t") for at in (tmp_path / path.name, path))
        pd.testing.assert_frame_equal(written[list(kept)], kept)
