"""The commands that ask the model something. Each question gives SQL, which is then fetched or stored."""

import math
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from typing import Any

from sqlrec.answers import listing, related, requests
from sqlrec.answers.destinations import Destination, RemoteDestination
from sqlrec.answers.pairs import explanation, predictions
from sqlrec.campaigns import drawing, offers, sizing
from sqlrec.campaigns.design import Call
from sqlrec.campaigns.sending import send
from sqlrec.commands.base import COUNT, Column, Commands, flat, named_columns
from sqlrec.errors import SettingsError
from sqlrec.messages import each_note_once, inform, note
from sqlrec.models.model import Model
from sqlrec.models.ranking import Ranking
from sqlrec.result import Result
from sqlrec.schema.fits import StoredModel
from sqlrec.schema.ids import among
from sqlrec.schema.summary import change_counts
from sqlrec.settings import Option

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
            answers = predictions(model, asked).read("requested_predictions")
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
        at_most: int | Sequence[int] | None = None,
        per: Texts = None,
        boost: Texts = None,
        exclude: Any = None,
        only: Texts = None,
        to_url: str | None = None,
        campaign: str | None = None,
        holdout: float | None = None,
        against: str | None = None,
        at: str | date | None = None,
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
        given = {"where": where, "at_most": at_most, "per": per, "boost": boost, "only": only}
        rules = Ranking.taken_from(given | {"offer": "any" if include_rated else offer})
        call = Call.of(campaign, holdout, against, at)
        if call and (items or group):
            raise SettingsError("A campaign measures single users, so it takes no --basket and no --group.")

        def question(model: Model) -> str:
            if all or items:
                model = listing.under_rules(model, rules, exclude)
                return (
                    listing.for_basket(model, items, n, rules.offer)
                    if items
                    else listing.for_everybody(model, n)
                )
            asked = (
                requests.named_users(self._engine, named) if named else requests.segment(self._engine, users)
            )
            return listing.for_users(listing.under_rules(model, rules, exclude, asked), asked, n, group)

        if call:
            offer_of = partial(offers.of_lists, question, n, rules, exclude)
            return self._campaign(call, offer_of, into, replace, to_url)
        return self._answer(question, named, into, replace, to_url, minds_changes=not items)

    def audience(
        self,
        item: Any,
        *,
        n: int = 10,
        offer: str | None = None,
        exclude: Any = None,
        only: Texts = None,
        into: str | None = None,
        replace: bool = False,
        to_url: str | None = None,
        campaign: str | None = None,
        holdout: float | None = None,
        against: str | None = None,
        at: str | date | None = None,
    ) -> Result:
        """The `n` users most likely to want an item, each with a reason."""
        n, rules = COUNT.check("n", n), Ranking.taken_from({"offer": offer, "only": only})

        def question(model: Model) -> str:
            return listing.audience(listing.under_rules(model, rules, exclude), item, n)

        if call := Call.of(campaign, holdout, against, at):
            offer_of = partial(offers.of_audience, question, item, rules, exclude)
            return self._campaign(call, offer_of, into, replace, to_url)
        return self._answer(question, (), into, replace, to_url)

    def together(self, item: Any, *, n: int = 10, where: Texts = None) -> Result:
        """The items that most tellingly share a basket with this one, counted from the data as it is now."""
        n, ruled = COUNT.check("n", n), _passing(where)
        return self._answer(lambda model: related.together(ruled(model), item, n), minds_changes=False)

    def trending(self, *, n: int = 10, where: Texts = None) -> Result:
        """The items with most events just now."""
        n, ruled = COUNT.check("n", n), _passing(where)
        return self._answer(lambda model: related.trending(ruled(model), n))

    def explain(self, user: Any, item: Any, *, ranking: bool = False) -> Result:
        """The parts of a prediction, largest first; with `ranking`, the parts of the item's score."""
        return self._answer(lambda model: explanation(model, user, item, ranking), [user])

    def similar(self, item: Any, *, n: int = 10, where: Texts = None) -> Result:
        """An item's nearest items."""
        n, ruled = COUNT.check("n", n), _passing(where)
        return self._answer(lambda model: related.similar(ruled(model), item, n))

    def substitutes(self, item: Any, *, n: int = 10, where: Texts = None) -> Result:
        """What to offer when an item is out of stock."""
        n, ruled = COUNT.check("n", n), _passing(where)
        return self._answer(lambda model: related.substitutes(ruled(model), item, n), minds_changes=False)

    def neighbours(self, user: Any, *, n: int = 10) -> Result:
        """A user's nearest users."""
        n = COUNT.check("n", n)
        return self._answer(lambda model: related.neighbours(model, user, n))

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
        _require_a_table(into, to_url)

        def answered(model: StoredModel) -> Result:
            deliver = self._delivery(into, replace, to_url)
            theirs = among(self._engine, "user", users) if users else None
            if minds_changes:
                _note_if_stale(model, theirs)
            return deliver(question(model.narrowed(theirs) if theirs else model))

        return self._session.ask(answered)

    def _campaign(
        self,
        call: Call,
        offer_of: Callable[[Model], offers.Offer],
        into: str | None,
        replace: bool,
        to_url: str | None,
    ) -> Result:
        """It holds the writers' lock, so that two calls cannot both record one user."""
        _require_a_table(into, to_url)

        def sent(model: StoredModel) -> Result:
            campaign, deliver = call.campaign(self._engine), self._delivery(into, replace, to_url)
            _note_if_stale(model, None)
            with each_note_once():
                draw = drawing.drawn(model, campaign, call, offer_of)
            inform("%s", sizing.outlook(model, campaign, draw.new_exposures, call.at))
            return send(self._engine, draw.new_exposures, draw.sent, deliver, None if to_url else into)

        with self._session.writing():
            return self._session.ask(sent)

    def _delivery(self, into: str | None, replace: bool, to_url: str | None) -> Callable[[str], Result]:
        if into and to_url:
            return RemoteDestination(self._engine, to_url, into, replace).write
        if into:
            self._session.require_writable()
            return Destination(self._engine, into, replace).write
        return self._engine.fetch


def _require_a_table(into: str | None, to_url: str | None) -> None:
    if to_url and not into:
        raise SettingsError("--to names the database. Name the table too, with --into.")


def _passing(where: Texts) -> Callable[[Model], Model]:
    return lambda model: listing.under_rules(model, Ranking.taken_from({"where": where}))


def _note_if_stale(model: StoredModel, theirs: str | None) -> None:
    """A row store would read every rating for the whole answer, so there only the users asked about count."""
    if theirs and model.engine.dialect.indexed:
        is_stale = bool(
            change_counts(model.narrowed(theirs, "scores", "user_keys", "user_versions"))["changed_users"]
        )
    else:
        now = model.engine.fetch(model.scope().select("fingerprint"))[0]
        same_sum = math.isclose(now.rating_sum, model.record["rating_sum"], rel_tol=1e-11, abs_tol=1e-6)
        is_stale = now.rating_rows != model.record["rating_rows"] or not same_sum
    if is_stale:
        what = "events" if model.method.reads_events else "ratings"
        note(f"The {what} have changed since the model last saw them. Run `sqlrec refresh`, or `sqlrec fit`.")
