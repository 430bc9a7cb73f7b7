"""Prepare once, learn one network of all the samples, and test its pairs for differences directly.

Networks that are learned apart differ mostly by chance. The shared one does two jobs here: it says
which pairs deserve most of the error rate, and what to hold fixed, so that a change in one edge is
not credited to its neighbours.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from omicdag.analysis.compare.slopes import Group, difference_p
from omicdag.arrays import Floats, Ints
from omicdag.core.citations import BENJAMINI
from omicdag.core.constraints import Rules
from omicdag.core.parents import NONE, from_arcs, keep, no_parents, to_arcs
from omicdag.core.significance import benjamini_hochberg
from omicdag.core.study import Study
from omicdag.errors import InputError, counted, examples
from omicdag.methods.base import Fit
from omicdag.model.comparison import Differences
from omicdag.pipeline.deconfound.fit import deconfounded_fit
from omicdag.pipeline.effects.features import dag_parents, other_parents
from omicdag.pipeline.pairs import MAJORITY, pairs_of, with_dag
from omicdag.pipeline.planning.plan import Plan, make_plan
from omicdag.pipeline.planning.settings import Settings
from omicdag.pipeline.recording.record import record_of
from omicdag.runtime.progress import watcher
from omicdag.runtime.threads import blocks, map_blocks
from omicdag.search.shortlist import NODES_PER_BLOCK, largest
from omicdag.wording import percent

FEWEST_SAMPLES, MOST_GROUPS = 10, 20
# An edge of one group alone is half as strong in the whole, so faint pairs count as likely too.
LIKELY = 1e-3
LIKELY_SHARE = 0.8  # Of the error rate. The rest is for edges whose signs cancel in the whole.
SCREENED = 3  # Such pairs for each node.
MOST_HELD = 12
WORTH_RETESTING = 0.01


def compare(study: Study, by: str, settings: Settings) -> Differences:
    plan = _plan(study, by, settings)
    members = _members(plan, by)
    with watcher().task("Searching"):
        problem, fit = deconfounded_fit(plan)
    data, rules = problem.data, problem.rules
    groups = [Group.of(data, plan.prepared.plain, samples) for samples in members.values()]
    pairs = pairs_of(fit, rules)
    edges = with_dag(pairs[pairs["support"] >= MAJORITY], data.size + 1)
    parents = dag_parents(edges, data.size)[:, :MOST_HELD]

    likely = pd.concat([edges, pairs[pairs["support"].between(LIKELY, MAJORITY, "left")]])
    listed = np.vstack(
        [likely[["source", "target"]].to_numpy(np.int64), _screened(groups, parents)]
    )
    first = np.sort(np.unique(np.sort(listed, axis=1), axis=0, return_index=True)[1])
    source, target = listed[first].T
    # Benjamini and Hochberg's procedure with weights: each p-value times its share of the tests.
    tests = np.where(
        first < len(likely), len(likely) / LIKELY_SHARE, rules.possible_pairs() / (1 - LIKELY_SHARE)
    )
    is_testable = (data.features.widths[listed[first]] == 1).all(axis=1)
    is_testable &= rules.allows(source, target) | rules.allows(target, source)
    source, target, tests = source[is_testable], target[is_testable], tests[is_testable]
    turned = ~rules.allows(source, target)
    source, target = np.where(turned, [target, source], [source, target])

    q = _q_values(groups, rules, parents, source, target, tests, settings.fdr)
    found = np.argsort(q, kind="stable")[: (q <= settings.fdr).sum()]
    source, target = source[found], target[found]
    names = np.array(data.features.names, object)
    table = pd.DataFrame({"source": names[source], "target": names[target]}).astype(str)
    table["q_value"] = q[found]
    for name, group in zip(members, groups, strict=True):
        given = other_parents(parents, source, target)
        table[f"effect_{name}"] = group.regress(source, target, given)[0]

    _state(plan, by, len(members))
    run = record_of(study, plan, data, Fit.empty(), edges)
    kept = "settings", "data", "notes", "shareable_notes", "methods", "versions", "inputs"
    return Differences(
        table,
        {name: len(samples) for name, samples in members.items()},
        {name: study.labels.get(name, name) for name in names[np.append(source, target)]},
        {"by": by} | {key: run[key] for key in kept},
    )


def _plan(study: Study, by: str, settings: Settings) -> Plan:
    design = settings.design
    if design.time:
        raise InputError("compare cannot take --time. Learn each group's time course on its own.")
    design = replace(
        design,
        adjust=(*design.adjust, by),
        categorical=(*design.categorical, by),
        outcome=None,
        event=None,
    )
    plan = make_plan(study, replace(settings, design=design, resamples=0))
    if settings.design.outcome:
        plan.prepared.decisions.note("The outcome plays no part in a comparison")
    features = plan.problem.data.features
    if (features.widths == 1).sum() < 2:
        raise InputError(
            "compare needs numbers, or categories of two levels. If these are codes in order, such "
            "as genotypes, say --values continuous."
        )
    if wide := [features[node] for node in np.flatnonzero(features.widths > 1)]:
        plan.prepared.decisions.note(
            f"Edges of {examples(wide)} are not compared, since their levels have no order"
        )
    return plan


def _members(plan: Plan, by: str) -> dict[str, Ints]:
    """Each group's samples, by name. A group too small for a slope is left out."""
    columns = plan.prepared.covariates.columns
    column = max(columns, key=lambda c: (c.name == by, c.name.casefold() == by.casefold()))
    levels, data = column.levels or (), plan.problem.data
    if len(levels) > MOST_GROUPS:
        raise InputError(f"--by {by} makes {len(levels):,} groups, and the limit is {MOST_GROUPS}.")
    members = {name: np.flatnonzero(column.codes == levels.index(name)) for name in sorted(levels)}
    small = [name for name, rows in members.items() if data.take(rows).dof < FEWEST_SAMPLES - 1]
    if len(members) - len(small) < 2:
        sizes = examples(f"{name} has {len(rows):,}" for name, rows in members.items())
        raise InputError(
            f"--by {by} needs two groups of at least {FEWEST_SAMPLES} samples, and one more for "
            f"each covariate: {sizes}."
        )
    if small:
        left_out = f"Left out {counted(len(small), 'group')} of {by} with too few samples"
        plan.prepared.decisions.note(left_out, examples(small))
    return {name: rows for name, rows in members.items() if name not in small}


def _screened(groups: list[Group], parents: Ints) -> Ints:
    """For each node, the features that go best with it in some groups, beside its parents."""
    count = len(parents)
    singles = [group.values[:count].astype(np.float32) for group in groups]

    def of_block(rows: slice) -> Ints:
        merit = np.zeros((rows.stop - rows.start, count), np.float32)
        for group, values in zip(groups, singles, strict=True):
            held, own = group.values[parents[rows]], group.values[rows, :, None]
            gram = held @ held.mT + 1e-6 * np.eye(parents.shape[1])
            left = (own - held.mT @ np.linalg.solve(gram, held @ own))[:, :, 0]
            left /= np.linalg.norm(left, axis=1, keepdims=True) + 1e-9
            merit += np.square(left.astype(np.float32) @ values.T)
        merit[np.arange(len(merit)), np.arange(rows.start, rows.stop)] = -np.inf
        return largest(merit, SCREENED)

    return np.column_stack(to_arcs(np.vstack(map_blocks(of_block, blocks(count, NODES_PER_BLOCK)))))


def _q_values(
    groups: list[Group],
    rules: Rules,
    parents: Ints,
    source: Ints,
    target: Ints,
    tests: Floats,
    rate: float,
) -> Floats:
    """A pair differs only if it does whichever end is the child, and whatever is held fixed.

    The other way round, the target's parents are still held, since most arrows are right and
    without them the test has little power.
    """
    p = np.zeros(len(source))

    def retest(held: Ints, freed: Ints) -> Floats:
        for tail, head, owners in ((source, target, [target]), (target, source, [target, source])):
            rows = np.flatnonzero((p < WORTH_RETESTING) & rules.allows(tail, head))
            given = _distinct(np.hstack([held[owner[rows]] for owner in owners]))
            barred = np.column_stack([tail[rows], head[rows], freed[tail[rows]], freed[head[rows]]])
            given = keep(given, (given[:, :, None] != barred[:, None, :]).all(axis=2))
            p[rows] = np.maximum(p[rows], difference_p(groups, tail[rows], head[rows], given))
        return benjamini_hochberg(p * tests / max(len(p), 1))

    nothing = no_parents(len(parents))
    q = retest(parents, nothing)
    # A changed edge that the shared network lacks makes its neighbours look changed too: by
    # being left free where it is a mediator, or by being held where it is a collider.
    changed = np.argsort(q, kind="stable")[: (q <= rate).sum()]
    ends = np.column_stack([source[changed], target[changed]])
    others = from_arcs(ends.ravel(), ends[:, ::-1].ravel(), len(parents))[:, :MOST_HELD]
    retest(_distinct(np.hstack([parents, others])), nothing)
    return retest(parents, others)


def _distinct(rows: Ints) -> Ints:
    rows = np.sort(rows, axis=1)
    return keep(rows, np.diff(rows, axis=1, prepend=NONE) != 0)


def _state(plan: Plan, by: str, groups: int) -> None:
    plan.prepared.decisions.state(
        f"One network was learned from all {groups} groups of {by}. A pair differed if both its "
        "slope and its partial correlation did, in either direction and given the target's "
        "parents, by the Benjamini–Hochberg procedure over all pairs at "
        f"{percent(plan.settings.fdr)}, weighted towards the pairs of that network",
        BENJAMINI,
    )
