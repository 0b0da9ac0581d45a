"""Commands that fit the model and ask it things."""

from typing import Any

import click

from sqlrec.cli.options import ENCODING, HOW_MANY, INTO, METHOD, Options, choice, command, switch, text
from sqlrec.recommender import GROUPS, Recommender
from sqlrec.result import Result


def _has_destination(options: Options) -> bool:
    return "into" in options


@command("fit --method ebcr --k 40", writes=True, prints="record")
@METHOD
def fit(rec: Recommender, **options: Any) -> Result:
    """Fit a model and publish it."""
    return rec.fit(**options)


@command("refresh", writes=True, prints="record")
def refresh(rec: Recommender) -> Result:
    """Bring the users whose ratings changed up to date."""
    return rec.refresh()


@command("predict 196 242", writes=_has_destination)
@click.argument("user", required=False)
@click.argument("item", required=False)
@text("--pairs", "FILE|TABLE", "Predict each of these pairs, in order.")
@click.option("--user", "user_column", metavar="COLUMN", help="The users' column in --pairs.")
@click.option("--item", "item_column", metavar="COLUMN", help="The items' column in --pairs.")
@ENCODING
@INTO
def predict(rec: Recommender, **options: Any) -> Result:
    """Predict ratings."""
    return rec.predict(**options)


@command("recommend 196 -n 5 --where \"title like '%(1994)'\"", writes=_has_destination)
@click.argument("users", metavar="[USER]...", nargs=-1)
@switch("--all", "Recommend to every user.")
@HOW_MANY
@text("--where", "CONDITION", "Offer only the items for which this SQL on item columns holds.")
@switch("--include-rated", "Also offer the items that the user has rated.")
@choice("--group", GROUPS, "Make one list for all the users together.")
@INTO
def recommend(rec: Recommender, users: tuple[str, ...], **options: Any) -> Result:
    """List the best items for users, with reasons."""
    return rec.recommend(users, **options)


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
def similar(rec: Recommender, **options: Any) -> Result:
    """List an item's nearest items."""
    return rec.similar(**options)


@command("neighbours 196")
@click.argument("user")
@HOW_MANY
def neighbours(rec: Recommender, **options: Any) -> Result:
    """List a user's nearest users."""
    return rec.neighbours(**options)


COMMANDS = [fit, refresh, predict, recommend, explain, similar, neighbours]
