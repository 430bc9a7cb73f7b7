"""A learned network, with everything that can be done with one."""

from dataclasses import dataclass
from itertools import combinations
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from omicdag.analysis.evaluate import compare
from omicdag.analysis.explain.explain import Explanation, explain
from omicdag.analysis.predict import predict
from omicdag.analysis.replicate.cohort import second_cohort
from omicdag.analysis.replicate.replicate import replicate
from omicdag.analysis.replicate.replication import Replication
from omicdag.api.options import DESIGN, READING
from omicdag.api.parsing import Arcs
from omicdag.api.request import parsed
from omicdag.api.spelling import public
from omicdag.api.using import Fitted
from omicdag.io.edges import read_pairs
from omicdag.model.result import typed_table
from omicdag.output.exports import graphs as exports
from omicdag.output.figure import figure
from omicdag.output.store import storage
from omicdag.output.summary import summarise
from omicdag.pipeline.factors.findings import COLUMNS as FACTOR_COLUMNS
from omicdag.pipeline.outcome.signals import COLUMNS as SIGNAL_COLUMNS
from omicdag.runtime.threads import serial_blas, thread_pool

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.figure import Figure

FilePath = str | PathLike[str]


@dataclass(frozen=True, eq=False, repr=False)
class Network(Fitted):
    """What `learn` and `load` return."""

    @property
    def edges(self) -> pd.DataFrame:
        """The reported edges, best first. An undirected edge has one row."""
        return self.result.edges

    @property
    def ranking(self) -> pd.DataFrame:
        """Ordered pairs, best first, including those below the cut."""
        return self.result.ranking

    @property
    def near_misses(self) -> pd.DataFrame:
        """The best pairs that are not reported, and why."""
        return self.result.near_misses

    @property
    def nodes(self) -> pd.DataFrame:
        """One row for each feature read, and one for the outcome."""
        return self.result.nodes

    @property
    def covariate_effects(self) -> pd.DataFrame:
        """The declared covariates' effects on each feature."""
        return self.result.covariate_effects

    @property
    def signals(self) -> pd.DataFrame:
        """Each independent association with the outcome, and the nodes that may carry it."""
        return self.result.tables.get("signals", typed_table(SIGNAL_COLUMNS))

    @property
    def factors(self) -> pd.DataFrame:
        """Every feature's loading on each hidden factor."""
        return self.result.tables.get("factors", typed_table(FACTOR_COLUMNS))

    @property
    def run(self) -> dict[str, Any]:
        """The settings, and every decision made about the data."""
        return self.result.run

    def to_networkx(self) -> "nx.DiGraph[str]":
        """Every node that was learned on. An undirected edge is two arcs with `directed=False`."""
        return exports.to_networkx(self.result)

    def dag(self) -> "nx.DiGraph[str]":
        """The representative DAG, on which effects are estimated. Some directions are arbitrary."""
        graph = self.to_networkx()
        graph.remove_edges_from([arc for arc in graph.edges if not graph.edges[arc]["in_dag"]])
        return graph

    def cpdag(self) -> "nx.DiGraph[str]":
        """The same DAG with both arcs of every edge whose direction is not earned."""
        graph, dag = self.to_networkx(), self.dag().to_undirected()
        graph.remove_edges_from([arc for arc in graph.edges if not dag.has_edge(*arc)])
        return graph

    def moral(self) -> "nx.Graph[str]":
        """The DAG without directions, and with an edge between any two parents of one node."""
        dag = self.dag()
        graph = dag.to_undirected()
        graph.add_edges_from(pair for node in dag for pair in combinations(dag.pred[node], 2))
        return graph

    def plot(
        self, *, around: str | None = None, radius: int = 1, effects: bool = False
    ) -> "Figure":
        """Draw the network, or what lies within `radius` edges of the feature `around`."""
        return figure.plot(self.result, around=around, radius=radius, effects=effects)

    def save_figure(
        self, path: FilePath, *, around: str | None = None, radius: int = 1, effects: bool = False
    ) -> None:
        """Write the figure of `plot` as SVG, PDF or PNG, as the file's name says."""
        figure.write_figure(self.result, path, around=around, radius=radius, effects=effects)

    def save_dot(self, path: FilePath) -> None:
        """Write every edge as Graphviz source."""
        exports.write_dot(self.result, path)

    def to_anndata(self, adata: Any, key: str = "omicdag") -> None:
        """Store the edges' support as a sparse matrix, `adata.varp[key][source, target]`."""
        exports.add_to_anndata(self.result, adata, key)

    def save(self, folder: FilePath, *, data: bool = True) -> None:
        """Write every output file. With `data=False`, none holds a sample-level value."""
        storage.save(self.result, Path(folder).expanduser(), data=data)

    @public
    def evaluate(self, truth: Arcs) -> dict[str, Any]:
        """Compare the edges and the ranking with true (source, target) pairs, or a file of them."""
        nodes = self.nodes["name"].tolist()
        return compare(self.edges, read_pairs(truth, nodes), nodes, self.ranking)

    @public
    def explain(self, a: str, b: str) -> Explanation:
        """Say why two nodes, given by id or display name, have an edge, or why not."""
        return explain(self.result, str(a), str(b))

    @public
    def replicate(self, data: object, *, threads: int | None = None, **design: Any) -> Replication:
        """Test each edge, and the outcome's model, in a second cohort.

        `data` is a `Study` or anything that `read` takes. The options mean what they do in `learn`,
        for this cohort. Those left out follow the first, where this one has the same columns.
        """
        study, given = parsed(data, design, (READING, DESIGN))
        hidden = given.pop("hidden", None)
        with thread_pool(threads):
            return replicate(self.result, second_cohort(self.result, study, given, hidden))

    @public
    def predict(self, data: object, *, rescale: bool = False, **reading: Any) -> pd.DataFrame:
        """The outcome of each new sample, from its own values. See also `attrs["notes"]`.

        `data` is a `Study` or anything that `read` takes. Data on another scale than the study's
        are refused, unless `rescale` is to score each sample of a whole cohort against the others.
        """
        with serial_blas:
            return predict(self.result, parsed(data, reading, (READING,))[0], rescale)

    def __repr__(self) -> str:
        return f"<Network: {summarise(self.result).headline}>"

    def _repr_svg_(self) -> str:
        return figure.svg(self.result)


@public
def load(folder: FilePath) -> Network:
    """Read a network that `Network.save` or `omicdag learn` wrote."""
    return Network(storage.load(Path(folder).expanduser()))
