"""The commands that use a table of the user's own as the data."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sqlrec.commands.base import Column, Commands, named_columns
from sqlrec.demo import sample
from sqlrec.ingest.roles import EVENTS, IMPLICIT, RATINGS, Given, Roles
from sqlrec.result import Result, from_dicts
from sqlrec.schema import summary
from sqlrec.settings import Scale, checked_scale
from sqlrec.sources import elsewhere, linking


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
        with self._session.writing(creating=True):
            self._link(
                {"ratings": table, "items": items, "users": users},
                columns,
                IMPLICIT if implicit else RATINGS,
                checked_scale(scale),
                snapshot,
                attach,
                replace,
                from_url,
            )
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
        with self._session.writing(creating=True):
            self._link(
                {"events": table, "items": items, "users": users},
                columns,
                EVENTS,
                None,
                snapshot,
                attach,
                replace,
                from_url,
            )
            return from_dicts([summary.events_in_brief(self._engine)])

    def _link(
        self,
        names: Mapping[str, str | None],
        columns: Given,
        roles: Roles,
        scale: Scale | None,
        snapshot: bool,
        attach: Any,
        replace: bool,
        from_url: str | None,
    ) -> None:
        engine, file = self._engine, Path(attach) if attach else None
        link = linking.checked_link(
            engine,
            {name: table for name, table in names.items() if table},
            columns,
            roles,
            scale=scale,
            snapshot=snapshot,
            attach=file,
            url=from_url and elsewhere.source_url(from_url),
        )
        with engine.transaction():
            sample.make_way(engine)
            if not replace:
                linking.require_nothing_loaded(engine, link)
            linking.make_link(engine, link)
        linking.index_snapshot(engine, link.source)
        summary.note_unlisted_items(engine)
        summary.note_unlisted_users(engine)
