"""The commands that ask the model something. Each question gives SQL, which is then fetched or stored."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from sqlrec.answers import listing, requests
from sqlrec.commands.base import COUNT, Column, Commands, flat, named_columns
from sqlrec.compiler import Scope, Subquery
from sqlrec.errors import SettingsError, StateError
from sqlrec.execution.predictions import in_order_asked, predicted
from sqlrec.messages import counted, note
from sqlrec.models.model import Model
from sqlrec.models.ranking import Ranking
from sqlrec.result import Result
from sqlrec.schema.fits import StoredModel
from sqlrec.schema.ids import among, spelling_hint
from sqlrec.schema.summary import change_counts
from sqlrec.settings import Option
from sqlrec.sources.destinations import Destination
from sqlrec.sources.elsewhere import RemoteDestination

GROUPS = ("average", "least-misery")
# A rule, or several that all hold.
Texts = str | Sequence[str] | None


class Asking(Commands):
    def predict(
        self,
        user: Any = None,
        item: Any = None,
        *,
        pairs: Any = None,
        user_column: Column = None,
        item_column: Column = None,
        encoding: str = "utf-8",
        into: str | None = None,
        replace: bool = False,
        to_url: str | None = None,
    ) -> Result:
        """Predict one rating, or those of `pairs`: a file, a table, a data frame or a list of tuples."""
        if (user is None, item is None) != (pairs is not None,) * 2:
            raise SettingsError("Give a user and an item, or else --pairs (in Python, pairs=).")
        given = named_columns(user=user_column, item=item_column)

        def question(model: Model) -> str:
            asked = requests.pairs(self._engine, [(user, item)] if pairs is None else pairs, given, encoding)
            columns = "user_id, item_id, prediction, low, high, support, basis, rating"
            answers = _predictions(model, asked).read("requested_predictions")
            return f"select {columns} from {answers} order by position"

        return self._answer(question, [user] if pairs is None else (), into, replace, to_url)

    def recommend(
        self,
        *user_ids: Any,
        n: int = 10,
        all: bool = False,
        where: Texts = None,
        include_rated: bool = False,
        group: str | None = None,
        into: str | None = None,
        replace: bool = False,
        users: Any = None,
        basket: Any = (),
        offer: str | None = None,
        at_most: int | None = None,
        per: str | None = None,
        boost: Texts = None,
        exclude: Any = None,
        to_url: str | None = None,
    ) -> Result:
        """The best `n` items for some users, a table of `users`, a `group`, a `basket` or `all`."""
        if isinstance(users, list | tuple | set):
            user_ids, users = (*user_ids, *users), None
        named, items, n = flat(user_ids), flat([() if basket is None else basket]), COUNT.check("n", n)
        group = group and Option(GROUPS).check("group", group)
        if bool(named) + all + bool(items) + (users is not None) != 1 or (group and (all or items)):
            raise SettingsError(
                "Name one or more users, or else pass --all, --users or --basket. --group needs users."
            )
        given = {"where": where, "at_most": at_most, "per": per, "boost": boost}
        rules = Ranking.taken_from(given | {"offer": "any" if include_rated else offer})

        def question(model: Model) -> str:
            if all or items:
                model = listing.under_rules(model, rules, exclude)
                return listing.for_basket(model, items, n) if items else listing.for_everybody(model, n)
            asked = (
                requests.named_users(self._engine, named) if named else requests.segment(self._engine, users)
            )
            return listing.for_users(listing.under_rules(model, rules, exclude, asked), asked, n, group)

        return self._answer(question, named, into, replace, to_url, minds_changes=not items)

    def audience(
        self,
        item: Any,
        *,
        n: int = 10,
        offer: str | None = None,
        exclude: Any = None,
        into: str | None = None,
        replace: bool = False,
        to_url: str | None = None,
    ) -> Result:
        """The `n` users most likely to want an item, each with a reason."""
        n, rules = COUNT.check("n", n), Ranking(offer=offer)

        def question(model: Model) -> str:
            is_as_fitted = offer in (None, model.values["offer"])
            return listing.audience(listing.under_rules(model, rules, exclude), item, n, is_as_fitted)

        return self._answer(question, (), into, replace, to_url)

    def together(self, item: Any, *, n: int = 10, where: Texts = None) -> Result:
        """The items that most tellingly share a basket with this one, counted from the data as it is now."""
        first = f"where rank <= {COUNT.check('n', n)} order by rank"

        def question(model: Model) -> str:
            engine, named = self._engine, among(self._engine, "item", [item])
            scope = (
                listing.under_rules(model, Ranking.taken_from({"where": where}))
                .scope()
                .with_values(stores_companions=False)
            )
            for name in ("basket_items", "basket_totals"):
                scope = scope.bind(**{name: engine.prepared(scope.select(name))})
            scope = scope.narrowed("first_items", named)
            if not engine.count(scope.read("first_items")):
                listing.item_key(model, item)
                note("That item is in no basket.")
            return f"select * from {scope.read('items_together')} {first}"

        return self._answer(question, minds_changes=False)

    def trending(self, *, n: int = 10, where: Texts = None) -> Result:
        """The items with most events just now."""
        first = f"where rank <= {COUNT.check('n', n)} order by rank"

        def question(model: Model) -> str:
            scope = listing.under_rules(model, Ranking.taken_from({"where": where})).scope()
            if not self._engine.fetch(
                f"select 1 from {scope.read('interactions')} where occurred_at is not null limit 1"
            ):
                note("Nothing has a time, so these are the items with most events of all time.")
            return f"select * from {scope.read('trending_items')} {first}"

        return self._answer(question)

    def explain(self, user: Any, item: Any, *, ranking: bool = False) -> Result:
        """The parts of a prediction, largest first; with `ranking`, the parts of the item's score."""

        def question(model: Model) -> str:
            asked = requests.ids(self._engine, user=[user], item=[item])
            if model.method.by_events and (ranking or not model.method.predicts):
                scope = model.scope().with_values(include_rated=True)
                pair = (
                    f"select target, {listing.item_key(model, item)} as item_key from {scope.read('targets')}"
                )
                if not self._engine.count(scope.read("targets")):
                    raise listing.unknown_id(model, "user", user)
                return scope.bind(target_pairs=Subquery(pair)).select("explained_score")
            batch = model.batch(asked, numbered=False, for_lists=False)
            pair = batch.scratch("requested_pairs")
            is_known = bool(self._engine.count(pair))
            scope = batch.scope.bind(target_pairs=pair) if is_known or ranking else _predictions(model, asked)
            if ranking and not is_known and model.method.predicts:
                _predictions(model, asked)  # For its note on which id is unknown.
            scope = scope.with_values(include_rated=True, is_known=is_known)
            return scope.select(
                "explained_score" if ranking or not model.method.predicts else "explained_prediction"
            )

        return self._answer(question, [user])

    def similar(self, item: Any, *, n: int = 10, where: Texts = None) -> Result:
        """An item's nearest items."""
        n = COUNT.check("n", n)

        def question(model: Model) -> str:
            model = listing.under_rules(model, Ranking.taken_from({"where": where}))
            scope = model.scope().with_values(n=n)
            if (
                scope.values["has_item_rules"]
                and scope.values["item_nearness"] == "links"
                and scope.values["predictor"] != "knn"
            ):
                scope = scope.with_values(item_nearness="cosine")  # Too few of the stored links may pass.
            return _nearest(model, scope, "item", item).select("similar_items")

        return self._answer(question)

    def neighbours(self, user: Any, *, n: int = 10) -> Result:
        """A user's nearest users."""
        first = f"where rank <= {COUNT.check('n', n)} order by rank"
        return self._answer(
            lambda model: (
                f"select * from {_nearest(model, model.scope(), 'user', user).read('user_neighbours')} "
                f"{first}"
            )
        )

    def _answer(
        self,
        question: Callable[[Model], str],
        users: Sequence[Any] = (),
        into: str | None = None,
        replace: bool = False,
        to_url: str | None = None,
        minds_changes: bool = True,
    ) -> Result:
        """With `users`, the question sees only their ratings, which an index can find."""
        if to_url and not into:
            raise SettingsError("--to names the database. Name the table too, with --into.")

        def answered(model: StoredModel) -> Result:
            deliver: Callable[[str], Result] = self._engine.fetch
            if into and to_url:
                deliver = RemoteDestination(self._engine, to_url, into, replace).write
            elif into:
                self._session.require_writable()
                deliver = Destination(self._engine, into, replace).write
            theirs = among(self._engine, "user", users) if users else None
            if minds_changes:
                _note_if_stale(model, theirs)
            return deliver(question(model.narrowed(theirs, "ratings", "events") if theirs else model))

        return self._session.ask(answered)


def _note_if_stale(model: StoredModel, theirs: str | None) -> None:
    """A row store would read every rating for the whole answer, so there only the users asked about count."""
    if theirs and model.engine.dialect.indexed:
        is_stale = bool(
            change_counts(
                model.narrowed(theirs, "ratings", "events", "scores", "user_profiles", "user_versions")
            )["changed_users"]
        )
    else:
        now = model.engine.fetch(model.scope().select("fingerprint"))[0]
        same_sum = math.isclose(now.rating_sum, model.record["rating_sum"], rel_tol=1e-11, abs_tol=1e-6)
        is_stale = now.rating_rows != model.record["rating_rows"] or not same_sum
    if is_stale:
        what = "events" if model.method.reads_events else "ratings"
        note(f"The {what} have changed since the model last saw them. Run `sqlrec refresh`, or `sqlrec fit`.")


def _predictions(model: Model, asked: str) -> Scope:
    if not model.method.predicts:
        raise StateError(
            f"{model.method.name} only ranks, and predicts no ratings. Ask with `sqlrec recommend`, or "
            f"fit --method blend on ratings."
        )
    batch = model.batch(asked, for_lists=False)
    scope = predicted(batch, [batch.scope])[0]
    scope = scope.bind(requested_predictions=in_order_asked(batch, scope))
    for unknown in model.engine.fetch(scope.select("unknown_requests")):
        pairs, side = counted(unknown.pairs, "pair"), unknown.basis.removeprefix("unknown_")
        hint = spelling_hint(model.engine, side, unknown.example or "")
        note(
            f"The {scope.values['unknown_ids']} answers {pairs} with an unknown {side}, such as "
            f"{unknown.example!r}.{hint}"
        )
    return scope


def _nearest(model: Model, scope: Scope, side: str, subject: Any) -> Scope:
    named = among(model.engine, side, [subject])
    if not model.engine.count(f"{scope.read(f'{side}_profiles')} where {named}"):
        if side == "user" or not model.method.by_events:
            raise listing.unknown_id(model, side, subject)
        listing.item_key(model, subject)
        if scope.values["ranker"] == "next":
            note("No user has taken that item yet, so these are the nearest by their words.")
    return scope.narrowed(f"{side}_neighbours", named)
