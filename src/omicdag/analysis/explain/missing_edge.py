"""What accounts for a missing edge, asked of the data in the order a sceptic would ask."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from omicdag.analysis.explain.association import Association, StoredPairs, adjustments, factor_names
from omicdag.analysis.explain.links import Links
from omicdag.errors import counted, examples
from omicdag.model.lookup import co_parents, display_names, rows_between
from omicdag.model.result import Result
from omicdag.pipeline.pairs import MAJORITY
from omicdag.wording import in_words

LEVEL = 0.05
NEAR_TWIN = 0.9  # |r|, or Cramér's V
_CONTENDER = 0.2  # support
_MOST_HELD = 4
_MOST_NEIGHBOURS = 25
_MOST_TWINS = 3
_TREES = ("tlbsla", "chow-liu")


@dataclass(frozen=True)
class Account:
    """A cause, the covariates or features behind it, and what is left once those are held fixed."""

    cause: str
    sentence: str
    names: tuple[str, ...] = ()
    remaining: Association | None = None


@dataclass(frozen=True, eq=False)
class MissingEdge:
    """Two nodes without an edge. If one is the outcome, it is `b`."""

    result: Result
    a: str
    b: str

    @cached_property
    def measure(self) -> StoredPairs:
        return StoredPairs(self.result)

    @cached_property
    def marginal(self) -> Association:
        return self.measure.between(self.a, self.b, removing=())

    @cached_property
    def adjusted(self) -> Association:
        return self.measure.between(self.a, self.b)

    def account(self) -> Account:
        if not self.result.has_data:
            return Account("unknown", self._route() or "No path of edges joins them either.")
        if account := self._by_noise() or self._by_twin() or self._as_contender():
            return account
        if min(self.marginal.p_value, self.adjusted.p_value) >= LEVEL:
            samples = counted(self.result.run["data"]["samples"], "sample")
            return Account("no association", f"They show no association in {samples}.")
        return self._by_adjustment() or self._by_features()

    @cached_property
    def _links(self) -> Links:
        return Links(self.result)

    @cached_property
    def _labels(self) -> dict[str, str]:
        return display_names(self.result)

    @cached_property
    def _rivals(self) -> int:
        """How many pairs competed with this one."""
        features = self.measure.data.size
        return features if self.measure.has_outcome(self.b) else features * (features - 1) // 2

    def _stands_out(self, association: Association) -> bool:
        return association.p_value < LEVEL / self._rivals

    def _explains(self, before: Association, after: Association) -> bool:
        """Slipping from p = 0.04 to 0.06 explains nothing, so the evidence must also halve."""
        return before.p_value < LEVEL and after.z <= before.z / 2 and not self._stands_out(after)

    def _by_adjustment(self) -> Account | None:
        if not self._explains(self.marginal, self.adjusted):
            return None
        options = adjustments(self.result, hidden=not self.measure.has_outcome(self.b))
        names: list[str] = []
        left = self.marginal
        while not self._explains(self.marginal, left):
            tried = {
                name: self.measure.between(self.a, self.b, removing=[*names, name])
                for name in options
                if name not in names
            }
            names.append(min(tried, key=lambda name: tried[name].z))
            left = tried[names[-1]]
        sentence = f"Their association is explained by {examples(names)}, on which both depend."
        factors = dict(
            zip(factor_names(self.result), self.result.run["hidden_factors"], strict=True)
        )
        if factor := factors.get(names[0]):
            leading = examples([self._labels[name] for name in factor["leading_features"][:4]])
            sentence += (
                f" {names[0].capitalize()} is led by {leading}. It may be a batch or shared "
                "biology; --hidden 0 leaves it in."
            )
        return Account("hidden factor" if factor else "covariate", sentence, tuple(names))

    def _by_noise(self) -> Account | None:
        reasons = rows_between(self.result.near_misses, self.a, self.b)["reason"]
        if not reasons.str.startswith("noise").any():
            return None
        sentence = (
            "They stay associated beside their common neighbours, but no more than error in "
            "measuring those would leave."
        )
        return Account("noise", sentence)

    def _by_twin(self) -> Account | None:
        for one, other in ((self.a, self.b), (self.b, self.a)):
            for twin, likeness in self.measure.closest(one, _MOST_TWINS).items():
                if twin == other or likeness < NEAR_TWIN:
                    continue
                support, joined = self._support(twin, other), other in self._links.neighbours[twin]
                if not joined and not support:
                    continue
                left = self.measure.between(self.a, self.b, [twin])
                if self._explains(self.adjusted, left):
                    name, scale = (
                        self._labels,
                        "V =" if self.measure.data.levels is not None else "|r| =",
                    )
                    share = "has the edge" if joined else f"took support {support:.2f} for an edge"
                    sentence = (
                        f"{name[twin]} is nearly the same as {name[one]} ({scale} "
                        f"{likeness:.2f}) and {share} with {name[other]}. Given {name[twin]}, "
                        f"{name[one]} adds little, so follow up both."
                    )
                    return Account("near twin", sentence, (twin,), left)
        return None

    def _support(self, a: str, b: str) -> float:
        return float(rows_between(self.result.near_misses, a, b)["support"].sum())

    def _as_contender(self) -> Account | None:
        """A pair with some support may show its association only beside the other parents."""
        misses = rows_between(self.result.near_misses, self.a, self.b)
        if not len(misses) or not misses["support"].iloc[0] >= _CONTENDER:
            return None
        source, target, support, reason = misses.iloc[0]
        parents = co_parents(self.result, source, target)
        left = self.measure.between(self.a, self.b, parents)
        if left.p_value >= LEVEL and support < MAJORITY:
            return None
        if "negligible" in reason:
            return Account("negligible", "The effect is too small to be worth reporting.", (), left)
        if self._stands_out(left) or support >= MAJORITY:
            sentence = "The data lean towards an edge, but not enough for it to be reported."
            return Account("too little evidence", sentence, (), left)
        return self._unexplained(left, left)

    def _by_features(self) -> Account:
        """Hold fixed, one at a time, the neighbour that leaves the least."""
        options, left = self._go_betweens(), self.adjusted
        held: list[str] = []
        while options and len(held) < _MOST_HELD and left.p_value < LEVEL:
            tried = {name: self.measure.between(self.a, self.b, [*held, name]) for name in options}
            best = min(tried, key=lambda name: tried[name].z)
            # Past the smallest p-value that can be stored, progress cannot be seen.
            if tried[best].z > 0.8 * left.z and left.p_value > 1e-300:
                break
            options.remove(best)
            held, left = [*held, best], tried[best]
        if not held:
            return self._unexplained(left, None)
        if not self._explains(self.adjusted, left):
            return self._unexplained(left, left)
        cause, role = self._role(held)
        names = in_words([self._labels[name] for name in held])
        extent = "Their association is" if left.p_value >= LEVEL else "Most of their association is"
        route = self._route(held[0]) if cause != "other features" or self._joins(held[0]) else ""
        sentence = f"{extent} explained by {names}{role}. {route}"
        return Account(cause, sentence.strip(), tuple(held), left)

    def _joins(self, name: str) -> bool:
        return {self.a, self.b} <= set(self._links.neighbours[name])

    def _go_betweens(self) -> list[str]:
        """Neighbours of either end that are associated with both, which they must be to explain."""
        measure, ends = self.measure, (self.a, self.b)
        # The outcome's model holds only its own parents.
        sides = ends[1:] if measure.has_outcome(self.b) else ends
        near = [name for end in sides for name in self._links.neighbours[end][:_MOST_NEIGHBOURS]]
        return [
            name
            for name in dict.fromkeys([*self._links.path(*ends)[1:-1][-1:], *near])
            if not measure.has_outcome(name)
            and all(measure.between(name, end).p_value < LEVEL for end in ends)
        ]

    def _role(self, held: list[str]) -> tuple[str, str]:
        leads, a, b = self._links.leads_to, self.a, self.b
        if all((leads(a, n) and leads(n, b)) or (leads(b, n) and leads(n, a)) for n in held):
            return "mediator", ", a mediator" if len(held) == 1 else ", which are mediators"
        if all(leads(name, a) and leads(name, b) for name in held):
            return "common cause", ", a common cause" if len(held) == 1 else ", their common causes"
        return "other features", "; the arrows do not settle whether as mediator or common cause"

    def _route(self, through: str | None = None) -> str:
        links = self._links
        path = links.route(self.a, through or self.b)
        if through:
            onward = links.route(through, self.b)
            path = path + onward[1:] if path and onward else []
        if not path or len(set(path)) < len(path):
            return ""
        steps = "".join(f" {links.symbol(u, v)} {self._labels[v]}" for u, v in pairwise(path))
        return f"The network joins them by {self._labels[self.a]}{steps}."

    def _unexplained(self, left: Association, remaining: Association | None) -> Account:
        if not self._stands_out(left):
            chance = left.p_value * self._rivals
            expected = f"about {chance:,.0f} would" if chance >= 1 else "one might"
            sentence = (
                f"The evidence is too weak: of {counted(self._rivals, 'possible pair')}, "
                f"{expected} look as strong by chance. More samples could settle it."
            )
            return Account("too little evidence", sentence, (), remaining)
        settings = self.result.run["settings"]
        if settings["method"]["name"] in _TREES:
            why = "A tree has room for few edges; the default method has no such limit."
        elif (most := settings["max_parents"]) is not None:
            why = f"The limit of --max-parents {most} may have kept the edge out."
        else:
            why = "The search preferred other edges, so this pair deserves a second look."
        sentence = f"They stay associated beyond chance, and no neighbour explains it. {why}"
        return Account("not chosen", sentence, (), remaining)
