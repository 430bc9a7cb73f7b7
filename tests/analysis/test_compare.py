import numpy as np
import pandas as pd
import pytest

import omicdag as od
from omicdag.cli.main import run


def groups(slopes, sizes, seed=0, scaled=False):
    """a -> b has each group's slope. Its neighbours b -> c and d -> b never change."""
    rng, parts = np.random.default_rng(seed), []
    for number, (slope, size) in enumerate(zip(slopes, sizes, strict=True)):
        x = pd.DataFrame(rng.normal(size=(size, 8)), columns=list("abcdefgh"))
        x["b"] += slope * x["a"] + 0.7 * x["d"]
        x["c"] += 0.8 * x["b"]
        if scaled:
            x = x * rng.lognormal(0, 0.7, 8) + rng.normal(0, 2, 8)
        parts.append(x.assign(group="xyz"[number]))
    return pd.concat(parts, ignore_index=True)


@pytest.mark.parametrize("slopes", [(1, 0), (0.7, -0.7), (0.8, 0.8, 0)])
def test_the_changed_edge_is_found_and_its_neighbours_are_not(slopes):
    table = od.compare(groups(slopes, [200] * len(slopes)), by="group").differences
    assert [set(pair) for pair in table[["source", "target"]].to_numpy()] == [{"a", "b"}]
    effects = table.filter(like="effect_").to_numpy()[0]
    assert np.sign(effects.round(1) * (abs(effects) > 0.2)).tolist() == np.sign(slopes).tolist()


@pytest.mark.parametrize("seed", range(3))
def test_shifts_of_mean_and_scale_and_unequal_sizes_are_no_difference(seed):
    assert od.compare(groups((1, 1), (300, 60), seed, scaled=True), by="group").differences.empty


def test_rare_mutations_that_meet_in_one_group_are_no_difference():
    data = groups((1, 1), (40, 200)).assign(m=0, n=0)
    data.loc[[0, 50, 51, 52], "m"] = data.loc[[0, 60, 61, 62], "n"] = 1
    assert od.compare(data, by="group").differences.empty


def test_groups_that_are_too_small_are_refused():
    with pytest.raises(od.InputError, match="x has 100, y has 6"):
        od.compare(groups((1, 1), (100, 6)), by="group")


def test_the_command_writes_a_table_a_figure_and_a_page(tmp_path):
    groups((1, 0), (150, 150)).rename(index="s{}".format).to_csv(tmp_path / "data.csv")
    line = f"compare {tmp_path}/data.csv --samples-in rows --by group -o {tmp_path}/out"
    assert run(line.split()) == 0
    table = pd.read_csv(tmp_path / "out/differences.tsv", sep="\t")
    assert list(table) == ["source", "target", "q_value", "effect_x", "effect_y"]
    assert len(table) == 1
    assert {path.suffix for path in (tmp_path / "out").iterdir()} >= {".svg", ".html"}
