import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sksurv.metrics import concordance_index_censored

import omicdag as od
from omicdag.cli.main import run

SURVIVAL = od.Survival("time", "event")


def cohort(seed, samples=200):
    rng = np.random.default_rng(seed)
    ids = [f"{seed}-{number}" for number in range(samples)]
    frame = pd.DataFrame(rng.normal(8, 1, (samples, 30)), ids).add_prefix("g")
    age, stage = rng.normal(60, 10, samples), rng.choice(["early", "late"], samples)
    risk = frame["g0"] - frame["g1"] + (age - 60) / 20 + (stage == "late")
    sheet = {
        "age": age,
        "stage": stage,
        "time": rng.exponential(np.exp(-risk)),
        "event": rng.random(samples) < 0.8,
        "grade": np.array(["good", "fair", "poor"])[
            np.digitize(risk + rng.normal(size=samples), [0, 1])
        ],
        "size": 50 + 10 * (risk + rng.normal(size=samples)),
        "risk": risk,
    }
    return frame, pd.DataFrame(sheet, ids)


def learned(outcome):
    frame, sheet = cohort(0)
    return od.learn(frame, samples=sheet, outcome=outcome, adjust="age,stage", resamples=1)


@pytest.fixture(scope="module")
def network():
    return learned(SURVIVAL)


def test_the_prediction_is_the_log_relative_hazard(network):
    frame, sheet = cohort(1)
    found = network.predict(frame, samples=sheet)
    assert found["sample"].tolist() == frame.index.tolist()
    fit = stats.linregress(sheet["risk"], found["prediction"])
    assert (fit.rvalue > 0.95, fit.slope) == (True, pytest.approx(1, abs=0.25))
    means = sheet["risk"].groupby(found["risk_group"].to_numpy()).mean()
    assert means["low"] < means["middle"] < means["high"]
    c = concordance_index_censored(sheet["event"], sheet["time"], found["prediction"])[0]
    claimed = network.run["outcome"]["performance"]
    assert claimed["model"]["low"] < c < claimed["model"]["high"]
    assert 0.5 < claimed["covariates_alone"]["value"] < claimed["model"]["low"]


def test_values_are_in_the_outcomes_units_and_classes_by_name():
    frame, sheet = cohort(1)
    sizes = learned("size").predict(frame, samples=sheet)["prediction"]
    assert np.abs(sizes.to_numpy() - (50 + 10 * sheet["risk"])).mean() < 3
    grades = learned("grade").predict(frame, samples=sheet)
    chances = grades.filter(like="probability_")
    assert chances.sum(axis=1).tolist() == pytest.approx([1] * 200)
    assert (chances.idxmax(axis=1) == "probability_" + grades["prediction"]).all()
    assert (grades["prediction"].to_numpy() == sheet["grade"]).mean() > 0.55


def test_a_patient_scores_the_same_alone_and_without_the_data(network, tmp_path):
    frame, sheet = cohort(1, samples=30)
    frame.iloc[0, 0] = np.nan
    together = network.predict(frame, samples=sheet)
    network.save(tmp_path, data=False)
    alone = od.load(tmp_path).predict(frame.iloc[:1, ::-1], samples=sheet)
    pd.testing.assert_frame_equal(alone, together.head(1))
    assert together["missing"].tolist() == [1] + [0] * 29


def test_what_is_missing_is_counted_and_taken_as_average(network):
    frame, sheet = cohort(1, samples=30)
    found = network.predict(frame.drop(columns="g0"), samples=sheet.assign(stage="other"))
    assert (found["missing"] == 2).all()
    assert all(word in " ".join(found.attrs["notes"]) for word in ("g0", "stage counts as average"))
    average = frame.assign(g0=cohort(0)[0]["g0"].mean())
    expected = network.predict(average, samples=sheet.drop(columns="stage"))
    assert found["prediction"].tolist() == pytest.approx(expected["prediction"].tolist())


def test_another_scale_is_never_scored_as_the_studys(network):
    frame, sheet = cohort(1)
    for other in (2**frame, frame - 8):
        with pytest.raises(od.InputError, match="rescale"):
            network.predict(other, samples=sheet)
    with pytest.raises(od.InputError, match="same units"):
        network.predict(frame, samples=sheet.assign(age=365 * sheet["age"]))
    rescaled = network.predict(3 * frame - 24, samples=sheet, rescale=True)
    assert np.corrcoef(rescaled["prediction"], sheet["risk"])[0, 1] > 0.95
    with pytest.raises(od.InputError, match="at least 20"):
        network.predict(frame.head(3), rescale=True)
    frame.iloc[0] -= 8
    assert network.predict(frame)["prediction"].isna().tolist() == [True] + [False] * 199


def test_the_command_writes_the_table(network, tmp_path, capsys):
    network.save(tmp_path / "net")
    frame, _ = cohort(1, samples=5)
    frame.rename_axis("sample").to_csv(tmp_path / "new.csv")
    words = [str(tmp_path / name) for name in ("net", "new.csv", "risk.tsv")]
    assert run(["predict", *words[:2], "-o", words[2]]) == 0
    written = pd.read_csv(words[2], sep="\t")["prediction"].tolist()
    assert written == pytest.approx(network.predict(frame)["prediction"].tolist(), rel=1e-4)
    assert "higher, shorter survival" in capsys.readouterr().out
    assert run(["predict", *words[:2], "-o", words[1]]) == 2


def test_a_network_with_no_outcome_says_so():
    frame, _ = cohort(0)
    with pytest.raises(od.InputError, match="no outcome"):
        od.learn(frame, method="chow-liu").predict(frame)
