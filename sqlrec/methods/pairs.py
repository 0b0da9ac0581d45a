"""Pair passes: who is compared with whom, what that will cost, and keeping the nearest."""

from collections.abc import Collection
from typing import Any

from sqlrec.errors import SettingsError
from sqlrec.pipeline.build import Build
from sqlrec.pipeline.scope import Scope
from sqlrec.settings import option

SIDES = ("user", "item")
_SUGGESTED_RATERS = 500


def max_raters_option(default: int | None) -> Any:
    return option(default, int, "Compare users through this many raters of each item; 0 for all.", at_least=0)


def facing(scope: Scope, side: str) -> Scope:
    """The scope in which subjects are users, or are items."""
    scope = scope.using(f"3_pairs/by_{side}").with_values(fitted_subjects=scope.values[f"{side}s"])
    if side == "user" and "user_panel" in scope.bound:
        # The panel is a few users scattered among the keys, so most of a tile would stay empty.
        return scope.alias(pool="user_panel").with_values(pair_rows=0)
    return scope.with_values(pair_rows=scope.values.get(f"{side}_work", 0))


def ready_for_pass(build: Build, scope: Scope, side: str, min_overlap: int = 1) -> Scope:
    """Lay out what every block of a pass reads. Ratings are stored by user, so items need a sorted copy."""
    scope = scope.with_values(min_overlap=min_overlap)
    return scope.bind(vectors=build.scratch("sorted_vectors", scope)) if side == "item" else scope


def build_panel(build: Build) -> None:
    if build.scope.values["max_raters"]:
        build.table("user_panel", facing(build.scope, "user"), indexes=["subject", "feature"])


def link_nearest(build: Build, scope: Scope, side: str, keep: int) -> None:
    """Store each subject's nearest others by their whole vectors, as `user_links` or `item_links`."""
    scope = ready_for_pass(build, facing(scope, side), side)
    scope = scope.bind(norms=build.scratch("norms", scope)).with_values(keep=keep)
    for block in build.blocks(scope, side, "products"):
        build.append(f"{side}_links", block.select("nearest"))
    build.finish(f"{side}_links", indexes=["subject"] if side == "user" else ["subject", "other"])


def require_reachable(build: Build, sides: Collection[str]) -> None:
    """Refuse, before it starts, a pass that would run for hours."""
    values = build.scope.values
    limit = values.get("max_pair_work", build.engine.max_pair_work)
    work = {side: values[f"{side}_work"] for side in ("user", "item")}
    if values["max_raters"]:
        work["user"] = build.row("capped_work")["work"]
    for side, other in (("user", "item"), ("item", "user")):
        if side in sides and work[side] > limit:
            remedies = [f"--max-raters {_SUGGESTED_RATERS}"] if side == "user" else []
            if work[other] <= limit:
                remedies.insert(0, f"--orientation {other} (under knn and ebcr; {work[other]:.1e} rows)")
            raise SettingsError(
                f"Comparing every two {side}s would join {work[side]:.1e} rows, past the limit of "
                f"{limit:.1e}. Nothing was changed.\nUse {' or '.join(remedies) or '--method baseline'}. "
                "To wait for it instead, raise --max-pair-work."
            )
