"""Commands that fit the model and ask it things."""

from functools import partial

import click

from sqlrec.cli.command import Options, command
from sqlrec.cli.options import (
    ENCODING,
    METHOD,
    argument,
    arguments,
    choice,
    ranking_options,
    single,
    switch,
    text,
)
from sqlrec.commands.asking import GROUPS

_USER, _ITEM = argument("user"), argument("item")
_HOW_MANY = text("-n", "N", "How many (10).", type=int)
_WHICH = (_HOW_MANY, *ranking_options("where"))
_OFFERED = (
    text("--exclude", "FILE|TABLE", "Never list these (user, item) pairs.", multiple=True),
    *ranking_options("only", "offer"),
)
_CAMPAIGN = (
    single("campaign", "NAME", "Record the lists in exposures, under this name."),
    single("holdout", "SHARE", "Make this share of the users the control, such as 0.1."),
    single("against", "NAME", "Give the control another list: trending, popular, again, or a schema's."),
    single("at", "TIME", "When the lists are shown, in UTC (now)."),
)
_FORCE = switch("--force", "Publish even if the data seems to have gone wrong.")
_INTO = (
    text("--into", "TABLE", "Write the rows to this table, inside the database."),
    switch("--replace", "Let --into overwrite a table that exists."),
    text("--to to_url", "URL", "Put that table in this other database, by its SQLAlchemy URL."),
)


def _storable(example: str, help: str, *parameters: click.Parameter) -> click.Command:
    return command(example, help, *parameters, *_INTO, writes=_writes)


def _writes(given: Options) -> bool:
    return "campaign" in given or ("into" in given and "to_url" not in given)


_changing = partial(command, writes=True, prints="record")
COMMANDS = [
    _changing(
        "fit --method ebcr --k 40",
        "Fit a model and publish it.",
        *METHOD,
        text("--keep", "N", "How many earlier fits to keep for rollback (as before, or 1)."),
        _FORCE,
    ),
    _changing("refresh", "Bring the users whose ratings or events changed up to date.", _FORCE),
    _changing(
        "rollback",
        "Publish a kept fit again: by default, the one before the live one.",
        argument("fit_id", required=False),
    ),
    _storable(
        "predict 196 242",
        "Predict ratings.",
        argument("user", required=False),
        argument("item", required=False),
        single("pairs", "FILE|TABLE", "Predict each of these pairs, in order."),
        text("--user user_column", "COLUMN", "The users' column in --pairs."),
        text("--item item_column", "COLUMN", "The items' column in --pairs."),
        ENCODING,
    ),
    _storable(
        "recommend 196 -n 5 --where \"title like '%(1994)'\"",
        "List the best items for users, or for a basket, with reasons.",
        arguments("user_ids", "[USER]..."),
        switch("--all", "Recommend to every user."),
        single("users", "FILE|TABLE", "Recommend to each of these users."),
        text("--basket", "ITEM", "Recommend for these items, oldest first. Repeat it.", multiple=True),
        *_WHICH,
        *ranking_options("at_most", "per", "boost"),
        *_OFFERED,
        switch("--include-rated", "Also offer the items that the user has rated, as --offer any does."),
        choice("--group", GROUPS, "Make one list for all the users together."),
        *_CAMPAIGN,
    ),
    _storable(
        "audience 22423 -n 500",
        "List the users most likely to want an item.",
        _ITEM,
        _HOW_MANY,
        *_OFFERED,
        *_CAMPAIGN,
    ),
    command("together 22423", "List what shares a basket with an item.", _ITEM, *_WHICH),
    command("trending -n 20", "List the items with most events just now.", *_WHICH),
    command(
        "explain 903 106",
        "Show the parts of a prediction, largest first.",
        _USER,
        _ITEM,
        switch("--ranking", "Explain the item's place in the list instead."),
    ),
    command("similar 50", "List an item's nearest items.", _ITEM, *_WHICH),
    command("substitutes 22423", "List what to offer when an item is out of stock.", _ITEM, *_WHICH),
    command("neighbours 196", "List a user's nearest users.", _USER, _HOW_MANY),
]
