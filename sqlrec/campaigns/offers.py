"""What `recommend` and `audience` would give with no campaign, in one shape."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlrec.answers import listing, requests
from sqlrec.compiler import macro
from sqlrec.models.model import Model
from sqlrec.models.ranking import Ranking

Question = Callable[[Model], str]


@dataclass(frozen=True)
class Offer:
    lists: str  # A table, with the columns of `recommendations`.
    # For a second arm: the lists' length, and the command's own rules.
    n: int
    rules: Ranking
    exclude: Any
    # What the command shows, what it adds where the arms' items differ, and the rows' order.
    columns: list[str]
    more_columns: list[str]
    order: str

    def other_lists(self, model: Model, users: str) -> str:
        ruled = listing.under_rules(model, self.rules, self.exclude, users)
        return model.engine.prepared(listing.for_users(ruled, users, self.n))


def of_lists(question: Question, n: int, rules: Ranking, exclude: Any, model: Model) -> Offer:
    engine = model.engine
    lists, order = engine.prepared(question(model)), f"{macro(engine.dialect, 'bytewise', 'user_id')}, rank"
    return Offer(lists, n, rules, exclude, list(engine.columns(lists)), [], order)


def of_audience(question: Question, item: Any, rules: Ranking, exclude: Any, model: Model) -> Offer:
    engine, scope = model.engine, model.scope().with_values(item_key=requests.item_key(model, item))
    users = engine.prepared(question(model))
    lists = engine.prepared(scope.select("audience_as_lists", chosen_users=users))
    return Offer(lists, 1, rules, exclude, list(engine.columns(users)), ["item_id", "title"], "rank")
