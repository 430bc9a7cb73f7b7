"""New samples are prepared as the study's were, one at a time."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import omicdag as od
from omicdag.core.constraints import Constraints
from omicdag.core.design import Design
from omicdag.errors import InputError
from omicdag.prepare.prepare import prepare
from omicdag.prepare.transform import Transforms

IDS = [f"S{number:02}" for number in range(60)]


def frame(values):
    return pd.DataFrame(values, IDS[: len(values)]).add_prefix("G")


def counts(rng, level=100):
    depth = rng.lognormal(0, 0.5, (60, 1))
    return frame(
        rng.poisson(depth * rng.lognormal(np.log(level), 1, 120) * rng.lognormal(0, 0.3, (60, 120)))
    )


MAKERS = {
    "deep counts": counts,
    "sparse counts": lambda rng: counts(rng, 0.7),
    "amounts": lambda rng: frame(rng.lognormal(3, 1, (60, 30)) * (rng.random((60, 30)) > 0.1)),
    "logs": lambda rng: frame(rng.normal(8, 1, (60, 30))),
    "genotypes": lambda rng: frame(rng.binomial(2, 0.4, (60, 30))),
}


def saved(transforms, *, private=True):
    file = io.BytesIO()
    arrays = transforms.arrays()
    np.savez(file, **{k: v for k, v in arrays.items() if private or not k.startswith("private_")})
    file.seek(0)
    return Transforms.of(dict(np.load(file, allow_pickle=False)))


@pytest.mark.parametrize("name", MAKERS)
def test_a_sample_alone_gets_the_values_that_it_had_in_the_study(prepared, rng, name):
    table = MAKERS[name](rng)
    result = prepared(table)
    transforms = saved(result.transforms, private=False)
    assert transforms.features == result.data.features.names
    everyone = transforms.apply(od.read(table))
    np.testing.assert_allclose(everyone.values, result.plain, atol=1e-12)
    assert not everyone.off_scale
    for at in (0, 17):
        alone = transforms.apply(od.read(table.iloc[[at], ::-1]))
        np.testing.assert_allclose(alone.values[:, 0], result.plain[:, at], atol=1e-12)
        assert not alone.off_scale


def test_depth_is_measured_against_the_study(prepared, rng):
    table = counts(rng)
    result = prepared(table, most_variable=5)
    deeper = result.transforms.apply(od.read(table[:3] * 7))
    np.testing.assert_allclose(deeper.values, result.plain[:, :3])


def test_gaps_and_absent_features_are_filled_and_counted(prepared, table):
    transforms = prepared(table).transforms
    new = table[:2].drop(columns="b").rename(columns={"c": "other"})
    new.loc["S01", "a"] = np.nan
    applied = transforms.apply(od.read(new), {"c": "other"})
    assert (applied.absent, applied.filled.sum(axis=0).tolist()) == (("b",), [1, 2])
    np.testing.assert_allclose(
        applied.values[:3, 1], [*table[["a", "b"]].mean(), table["c"].iloc[1]]
    )


def test_the_way_back_gives_the_units_of_the_input(prepared, rng):
    table = MAKERS["amounts"](rng)
    result = prepared(table)
    np.testing.assert_allclose(
        result.transforms.to_input("G0", result.plain[0]), table["G0"], atol=1e-9
    )
    np.testing.assert_allclose(result.transforms.to_plain("G0", table["G0"]), result.plain[0])
    with pytest.raises(InputError, match="G0 cannot be -50"):
        result.transforms.to_plain("G0", -50)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("deep counts", lambda table: np.log2(table + 1)),
        ("amounts", lambda table: (table - table.mean()) / table.std()),
        ("amounts", lambda table: table * 1000),
        ("logs", np.exp2),
        ("logs", lambda table: table - 8),
    ],
)
def test_another_scale_is_noticed(prepared, rng, name, change):
    table = MAKERS[name](rng)
    assert prepared(table).transforms.apply(od.read(change(table)[:1])).off_scale


def test_levels_are_matched_by_name_and_rare_ones_are_private(prepared, table):
    site = ["lung", "bone"] * 29 + ["pineal gland"] * 2
    transforms = prepared(table, {"site": site, "grade": [1, 2, 3] * 20}, nodes=("all",)).transforms
    sheet = pd.DataFrame({"Site": ["BONE", "liver"], "grade": ["3.0", None]}, table.index[:2])
    applied = transforms.apply(od.read(table[:2], samples=sheet))
    assert applied.values[-2:].tolist() == [[2, 0], [0, 1]]
    assert applied.filled[-2:].tolist() == [[False, True]] * 2
    assert saved(transforms).code("site", "Pineal gland") == 2
    assert saved(transforms, private=False).level_names[-1] == ("bone", "lung", "")


def test_nothing_saved_is_one_persons_value(prepared, rng):
    table = MAKERS["amounts"](rng)
    values = table.to_numpy()[table > 0]
    own = np.concatenate([values, values / 2, np.log2(values)])
    for array in prepared(table).transforms.arrays().values():
        if array.dtype.kind == "f":
            assert not np.isclose(array.reshape(-1, 1), own, rtol=1e-10, atol=0).any()


@pytest.mark.parametrize("options", [{}, {"most_variable": 9}, {"average": "donor"}])
@pytest.mark.parametrize("name", ["sparse counts", "deep counts", "amounts", "genotypes"])
def test_sparse_storage_changes_nothing(rng, name, options):
    if name == "genotypes" and "average" in options:
        options = {}
    values = MAKERS[name](rng).to_numpy(np.float32)
    values[3, 4] = np.nan
    sheet = pd.DataFrame({"batch": np.arange(60) // 2 % 3, "donor": np.arange(60) // 2})
    design = Design(adjust=("batch",), **options)
    dense, thin = (
        prepare(od.read(held, samples=sheet), design, Constraints(), np.random.default_rng(0))
        for held in (values, sparse.csr_array(values))
    )
    assert thin.data.features.names == dense.data.features.names
    np.testing.assert_allclose(thin.plain, dense.plain, atol=1e-6)


def test_a_level_of_few_donors_is_private_however_many_cells_they_gave(prepared, table):
    donor = np.arange(60) // 6
    sheet = {"donor": [f"D{at}" for at in donor], "ward": np.where(donor < 2, "north", "south")}
    assert "donor" not in prepared(table, sheet, nodes=("all",)).data.features.names
    shared = saved(prepared(table, sheet, nodes=("donor", "ward")).transforms, private=False)
    levels = dict(zip(shared.features, shared.level_names, strict=True))
    assert (levels["donor"], levels["ward"]) == (("",) * 10, ("", "south"))
