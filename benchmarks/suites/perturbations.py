"""`--perturbed` on DREAM3, simulated screens, two real ones and the Sachs cytometry data."""

import numpy as np
import pandas as pd

import omicdag as od
from benchmarks import peers
from benchmarks.harness import Table, learned, mean, measure, precision_recall
from benchmarks.screens import knock_out_screen
from omicdag.analysis.evaluate import curve_areas

Z_CUT = 3.5
INDUCED = "STAT1", "PSMB9", "UBE2L6", "JAK2"  # By interferon gamma.
# The protein on which each reagent acts.
REAGENTS = {
    "aktinhib": "akt",
    "g0076": "pkc",
    "psitect": "pip2",
    "u0126": "mek",
    "ly": "pip3",
    "pma": "pkc",
    "b2camp": "pka",
}


def run(context):
    yield Table("knock-outs", list(knock_outs(context)))
    yield Table("real-screens", list(real_screens(context)))
    yield Table("interferon", list(interferon(context)))
    yield Table("sachs", list(sachs(context)))


def knock_outs(context):
    for organism in ("yeast1", "ecoli1"):
        for size in (10, 50, 100):
            name = f"grn/dream3_size{size}_{organism}"
            study = od.read(context.expression(name), samples=context.sheet(name))
            yield {
                "Data": f"DREAM3 {organism.title()}, {size}",
                **screen(study, context.gold(name)),
            }
    runs = (screen(*knock_out_screen(100, seed)) for seed in context.seeds(5))
    yield {"Data": "Simulated, 100", **mean(runs)}


def screen(study, truth):
    ours = learned(study, truth, perturbed="knocked_out")
    return {
        "Precision": ours["directed_ppv"],
        "Recall": ours["directed_tpr"],
        "F": ours["directed_f"],
        "F of a z-score": measure(z_scores(study), truth, study.features)["directed_f"],
    }


def z_scores(study):
    """An arc wherever a gene is far from its median while another is knocked out."""
    deviations = study.values - np.median(study.values, axis=0)
    z = deviations / (1.4826 * np.median(np.abs(deviations), axis=0) + 1e-12)
    sample, gene = np.nonzero(np.abs(z) > Z_CUT)
    source, target = study.sheet["knocked_out"].to_numpy()[sample], np.array(study.features)[gene]
    edges = pd.DataFrame({"source": source, "target": target, "directed": True})
    return peers.Answer(edges[source != target], 0)


def real_screens(context):
    """Deletions of yeast regulators, scored by binding and by a screen that induces them."""
    name = "grn/yeast_kemmeren_tfko"
    data, sheet = context.expression(name), context.sheet(name)
    away = data.set_axis(sheet.loc[data.index, "knocked_out"]) - data.median()
    rankings = {"omicdag": od.learn(od.read(data, samples=sheet), perturbed="knocked_out").ranking}
    for label, spread in (("z-score", away.std()), ("Robust z-score", away.abs().median())):
        z = (away / spread).abs().rename_axis(index="source", columns="target")
        rankings[label] = z.stack().rename("score").reset_index().query("source != target")
    for label, ranking in rankings.items():
        row, ranking = {"Ranking": label}, ranking.sort_values("score", ascending=False)
        for truth, file in (("ChIP", "gold.tsv"), ("Induction", "gold_other_screen.tsv")):
            gold = context.gold(name, file)
            hits = pd.MultiIndex.from_frame(ranking[["source", "target"]]).isin(gold)
            areas = curve_areas(ranking["score"].to_numpy(), hits, len(gold), data.size)
            row |= {
                f"{truth}: AUPR": f"{areas['aupr']:.3f}",
                f"{truth}: top 100": hits[:100].mean(),
            }
        yield row


def interferon(context):
    name = "grn/papalexi_eccite"
    data, sheet = context.expression(name), context.sheet(name)
    shuffled = np.random.default_rng(context.seed).permutation(sheet["knocked_out"])
    for label, labels in (("As given", sheet["knocked_out"]), ("Shuffled", shuffled)):
        study = od.read(data, samples=sheet.assign(knocked_out=labels))
        edges = od.learn(study, perturbed="knocked_out").edges
        targets = edges.groupby("source")["target"]
        row = {"Labels": label, "Edges": len(edges)}
        for gene in ("IFNGR1", "IFNGR2", "JAK2", "STAT1"):
            found = targets.get_group(gene) if gene in targets.groups else []
            marked = [marker for marker in INDUCED if marker in set(found)]
            row[f"From {gene}"] = f"{len(found)}: {', '.join(marked)}" if marked else len(found)
        yield row


def sachs(context):
    data, sheet = context.expression("grn/sachs"), context.sheet("grn/sachs")
    target = sheet["condition"].str.split("+").str[-1].map(REAGENTS)
    study = od.read(data, samples=sheet[["condition"]].assign(target=target))
    runs = {
        "Nothing declared": {},
        "`--adjust condition`": {"adjust": "condition"},
        "`--perturbed target`": {"perturbed": "target"},
        "Both": {"adjust": "condition", "perturbed": "target"},
    }
    for label, options in runs.items():
        metrics = learned(study, context.gold("grn/sachs"), **options)
        yield {
            "Options": label,
            "Edges": metrics["edges"],
            "Precision / recall": precision_recall(metrics),
            "Directed F": metrics["directed_f"],
        }
