import re

import numpy as np
import pytest

import omicdag as od
from omicdag.output.methods_text import methods_text
from omicdag.output.summary import summarise

STUDY = od.simulate(6, 60, batches=2, outcome="survival")


def described(**options):
    return methods_text(od.learn(STUDY.data, samples=STUDY.sheet, resamples=0, **options).result)


@pytest.mark.parametrize(
    ("method", "score", "authors"),
    [
        ("consensus", "bge", ["Friedman", "Friedman", "Geiger", "Cox"]),
        ("anneal", "bgecm", ["Friedman", "Friedman", "Kasza", "Cox"]),
        ("exact", "bic", ["Silander", "Schwarz", "Cox"]),
        ("causnet", "bic", ["Sharma", "Schwarz", "Cox"]),
        ("lbn", "bic", ["Liu", "Schwarz", "Cox"]),
        ("chow-liu", None, ["Chow", "Cox", "Benjamini"]),
        ("sparse-candidate", "bic", ["Friedman", "Schwarz", "Cox", "Benjamini"]),
    ],
)
def test_the_works_used_are_cited_in_order(method, score, authors):
    text = described(method=method, score=score, survival="time,event")
    cited = [reference.split()[0] for reference in text.references]
    assert [author for author in cited if author in authors] == authors
    numbers = re.findall(r"\d+", "".join(re.findall(r"\[[\d, ]+\]", text.paragraph)))
    assert list(dict.fromkeys(numbers)) == [str(n + 1) for n in range(len(cited))]


def test_the_runs_own_settings_and_its_arrows_are_stated():
    method, required = od.CausNet(partial=3), [("G1", "G2")]
    paragraph = described(method=method, adjust="batch", require=required).paragraph
    assert "6 features was learned from 60 samples" in paragraph
    assert "(partial = 3" in paragraph
    assert "adjusted for batch." in paragraph
    assert "not estimated" in paragraph
    assert re.search(r"Arrows were assigned from \w+", paragraph)


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        ({"resamples": 2}, ["stayed within 10%", "correlation of 0.1", "limit was"], "Benjamini"),
        ({"resamples": 2, "keep_all": True}, ["Every edge with support of at least 0.5"], "10%"),
        ({"method": "chow-liu", "fdr": 0.05}, ["Hochberg procedure at 5% [2]"], "subsample"),
        ({"method": "chow-liu", "keep_all": True}, ["is not estimated"], "Benjamini"),
        ({"method": "lbn"}, ["is not estimated", "was not estimated"], "10%"),
        ({"method": "anneal", "max_parents": 2}, ["at most 2 parents"], "support"),
    ],
)
def test_the_selection_is_described_as_it_was_done(options, said, unsaid):
    result = od.learn(od.simulate(8, 100).data, **options).result
    text = " ".join([*summarise(result).sentences, methods_text(result).paragraph])
    assert [phrase for phrase in said if phrase not in text] == []
    assert unsaid not in text


def test_weighting_of_samples_is_stated():
    rng = np.random.default_rng(0)
    data = rng.normal(size=(60, 200)) * rng.lognormal(0, 0.5, (60, 1))
    assert "weighted" in methods_text(od.learn(data, method="chow-liu").result).paragraph


def test_transformations_are_stated_and_a_search_that_never_ran_is_not():
    data = od.simulate(30, 100).data
    counts = (2 ** (data + 8)).mul(np.linspace(0.5, 2, 100), axis=0).round()
    counts.iloc[0, 0] = None
    paragraph = methods_text(
        od.learn(od.read(counts, values="counts"), method="chow-liu").result
    ).paragraph
    assert "size factors" in paragraph
    assert "imputed in 1 feature." in paragraph
    assert "No search was run" in methods_text(od.learn(data.head(6)).result).paragraph
