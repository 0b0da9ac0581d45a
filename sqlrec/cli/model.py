"""Commands that fit the model and ask it things."""

from typing import Any

import click

from sqlrec.cli.options import (
    ENCODING,
    HOW_MANY,
    INTO,
    METHOD,
    Options,
    choice,
    command,
    ranking_option,
    single,
    switch,
)
from sqlrec.commands.asking import GROUPS
from sqlrec.recommender import Recommender
from sqlrec.result import Result

_WHERE = ranking_option("where")
_EXCLUDE = click.option(
    "--exclude", metavar="FILE|TABLE", multiple=True, help="Never list these (user, item) pairs."
)


def _has_destination(options: Options) -> bool:
    return "into" in options and "to_url" not in options


@command("fit --method ebcr --k 40", writes=True, prints="record")
@METHOD
def fit(rec: Recommender, **options: Any) -> Result:
    """Fit a model and publish it."""
    return rec.fit(**options)


@command("refresh", writes=True, prints="record")
def refresh(rec: Recommender) -> Result:
    """Bring the users whose ratings or events changed up to date."""
    return rec.refresh()


@command("predict 196 242", writes=_has_destination)
@click.argument("user", required=False)
@click.argument("item", required=False)
@single("pairs", "FILE|TABLE", "Predict each of these pairs, in order.")
@click.option("--user", "user_column", metavar="COLUMN", help="The users' column in --pairs.")
@click.option("--item", "item_column", metavar="COLUMN", help="The items' column in --pairs.")
@ENCODING
@INTO
def predict(rec: Recommender, **options: Any) -> Result:
    """Predict ratings."""
    return rec.predict(**options)


@command("recommend 196 -n 5 --where \"title like '%(1994)'\"", writes=_has_destination)
@click.argument("user_ids", metavar="[USER]...", nargs=-1)
@switch("--all", "Recommend to every user.")
@single("users", "FILE|TABLE", "Recommend to each of these users.")
@click.option(
    "--basket", metavar="ITEM", multiple=True, help="Recommend for these items, oldest first. Repeat it."
)
@HOW_MANY
@_WHERE
@ranking_option("at_most")
@ranking_option("per")
@ranking_option("boost")
@_EXCLUDE
@ranking_option("offer")
@switch("--include-rated", "Also offer the items that the user has rated, as --offer any does.")
@choice("--group", GROUPS, "Make one list for all the users together.")
@INTO
def recommend(rec: Recommender, user_ids: tuple[str, ...], **options: Any) -> Result:
    """List the best items for users, or for a basket, with reasons."""
    return rec.recommend(user_ids, **options)


@command("audience 22423 -n 500", writes=_has_destination)
@click.argument("item")
@HOW_MANY
@_EXCLUDE
@ranking_option("offer")
@INTO
def audience(rec: Recommender, **options: Any) -> Result:
    """List the users most likely to want an item."""
    return rec.audience(**options)


@command("together 22423")
@click.argument("item")
@HOW_MANY
@_WHERE
def together(rec: Recommender, **options: Any) -> Result:
    """List what shares a basket with an item."""
    return rec.together(**options)


@command("trending -n 20")
@HOW_MANY
@_WHERE
def trending(rec: Recommender, **options: Any) -> Result:
    """List the items with most events just now."""
    return rec.trending(**options)


@command("explain 903 106")
@click.argument("user")
@click.argument("item")
@switch("--ranking", "Explain the item's place in the list instead.")
def explain(rec: Recommender, **options: Any) -> Result:
    """Show the parts of a prediction, largest first."""
    return rec.explain(**options)


@command("similar 50")
@click.argument("item")
@HOW_MANY
@_WHERE
def similar(rec: Recommender, **options: Any) -> Result:
    """List an item's nearest items."""
    return rec.similar(**options)


@command("neighbours 196")
@click.argument("user")
@HOW_MANY
def neighbours(rec: Recommender, **options: Any) -> Result:
    """List a user's nearest users."""
    return rec.neighbours(**options)


COMMANDS = [fit, refresh, predict, recommend, audience, together, trending, explain, similar, neighbours]
