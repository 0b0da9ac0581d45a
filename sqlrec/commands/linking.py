"""The commands that use a table of the user's own as the data."""

import os
from collections.abc import Sequence

from sqlrec.commands.base import Column, Commands, named_columns
from sqlrec.demo import sample
from sqlrec.ingest.roles import EVENTS, IMPLICIT, RATINGS
from sqlrec.result import Result, from_dicts
from sqlrec.schema import summary
from sqlrec.settings import checked_scale
from sqlrec.sources import linking
from sqlrec.sources.linking import LinkRequest


class Linking(Commands):
    def link(
        self,
        table: str,
        *,
        user: Column = None,
        item: Column = None,
        rating: Column = None,
        time: Column = None,
        items: str | None = None,
        title: Column = None,
        scale: Sequence[float] | None = None,
        implicit: bool = False,
        snapshot: bool = False,
        attach: str | os.PathLike[str] | None = None,
        replace: bool = False,
        from_url: str | None = None,
        users: str | None = None,
    ) -> Result:
        """Use a table or view as the ratings, or copy one `from_url`. It is never written to."""
        columns = named_columns(user=user, item=item, rating=rating, time=time, title=title)
        request = LinkRequest(
            columns, IMPLICIT if implicit else RATINGS, snapshot, attach, from_url, checked_scale(scale)
        )
        with self._session.writing(creating=True):
            self._link(request, replace, ratings=table, items=items, users=users)
            counts = summary.rating_counts(self._engine)
            summary.note_unrated_zeros(self._engine, counts, "link a view that leaves those rows out")
        summary.note_rows_left_out(counts)
        return from_dicts([counts])

    def link_events(
        self,
        table: str,
        *,
        user: Column = None,
        item: Column = None,
        time: Column = None,
        kind: Column = None,
        quantity: Column = None,
        basket: Column = None,
        items: str | None = None,
        title: Column = None,
        snapshot: bool = False,
        attach: str | os.PathLike[str] | None = None,
        replace: bool = False,
        from_url: str | None = None,
        event_id: Column = None,
        status: Column = None,
        amount: Column = None,
        users: str | None = None,
    ) -> Result:
        """Use a table or view as the events, or copy one `from_url`. It is never written to."""
        columns = named_columns(
            user=user,
            item=item,
            time=time,
            kind=kind,
            quantity=quantity,
            basket=basket,
            event_id=event_id,
            status=status,
            amount=amount,
            title=title,
        )
        request = LinkRequest(columns, EVENTS, snapshot, attach, from_url)
        with self._session.writing(creating=True):
            self._link(request, replace, events=table, items=items, users=users)
            return from_dicts([summary.events_in_brief(self._engine)])

    def _link(self, request: LinkRequest, replace: bool, **tables: str | None) -> None:
        engine = self._engine
        link = linking.checked_link(engine, {name: table for name, table in tables.items() if table}, request)
        with engine.transaction():
            sample.make_way(engine)
            if not replace:
                linking.require_nothing_loaded(engine, link)
            linking.make_link(engine, link)
        linking.index_snapshot(engine, link.origin)
        summary.note_unlisted_items(engine)
        summary.note_unlisted_users(engine)
