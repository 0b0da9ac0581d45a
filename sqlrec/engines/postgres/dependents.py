"""Grants and views that would be lost, or stand in the way, when a relation is made anew."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlrec.engines.base import Engine
from sqlrec.errors import DatabaseError, StateError

_VIEWS = """
    with recursive dependents (id, depth) as (
        select cast(to_regclass({relation}) as oid), 0
        union
        select pg_rewrite.ev_class, dependents.depth + 1
        from dependents
        join pg_depend on pg_depend.refobjid = dependents.id and pg_depend.classid = 'pg_rewrite'::regclass
        join pg_rewrite on pg_rewrite.oid = pg_depend.objid and pg_rewrite.ev_class <> dependents.id
    )
    select
        format('%s.%I', relnamespace::regnamespace, relname) as name,
        relkind = 'v' and not relhastriggers and pg_has_role(relowner, 'usage') as is_ours_to_remake,
        format(
            'create view %s.%I %s as %s alter view %1$s.%2$I owner to %5$s',
            relnamespace::regnamespace, relname, 'with (' || array_to_string(reloptions, ', ') || ')',
            pg_get_viewdef(oid), relowner::regrole
        ) as definition
    from (select id, max(depth) as depth from dependents where depth > 0 group by id) as found
    join pg_class on pg_class.oid = found.id
    order by found.depth
"""
_GRANTS = """
    select attname, format(
        'grant %s %s on %s to %s%s', privilege_type, '(' || quote_ident(attname) || ')', {onto},
        case grantee when 0 then 'public' else grantee::regrole::text end,
        case when is_grantable then ' with grant option' end
    )
    from (
        select null as attname, relacl as acl from pg_class where oid = to_regclass({relation})
        union all
        select attname, attacl from pg_attribute where attrelid = to_regclass({relation}) and not attisdropped
    ) as lists, aclexplode(lists.acl)
"""
_COMMENTS = """
    select attname, case
        when attname is null then format('comment on view %s is %L', {relation}, description)
        else format('comment on column %s.%I is %L', {relation}, attname, description)
    end
    from pg_description
    left join pg_attribute on attrelid = objoid and attnum = objsubid
    where objoid = to_regclass({relation}) and classoid = 'pg_class'::regclass
"""


def grants(engine: Engine, relation: str, onto: str) -> list[tuple[str | None, str]]:
    """Statements that give `onto` the relation's grants, each with its column if it has one."""
    literal = engine.dialect.literal
    return list(map(tuple, engine.fetch(_GRANTS.format(relation=literal(relation), onto=literal(onto)))))


@contextmanager
def set_aside(engine: Engine, relation: str) -> Iterator[None]:
    """Call it in a transaction: if anything cannot be put back, nothing has changed."""
    literal = engine.dialect.literal
    views = engine.fetch(_VIEWS.format(relation=literal(relation)))
    for view in views:
        if not view.is_ours_to_remake:
            raise StateError(
                f"{relation} has to be made anew, and {view.name} reads it. sqlrec can remake only plain "
                "views that this role owns. Nothing was changed.\nDrop it first, or keep the columns' "
                "types as they are."
            )
    own_grants = grants(engine, relation, relation)
    kept = {
        view.name: [
            view.definition,
            *(statement for _, statement in grants(engine, view.name, view.name)),
            *(statement for _, statement in engine.fetch(_COMMENTS.format(relation=literal(view.name)))),
        ]
        for view in views
    }
    for name in reversed(kept):
        engine.drop("view", name)
    yield
    columns = engine.columns(relation)
    for column, statement in own_grants:
        if column is None or column in columns:
            engine.execute(statement)
    for name, statements in kept.items():
        try:
            engine.execute(";\n".join(statements))
        except DatabaseError as error:
            raise StateError(
                f"The view {name} does not fit the new columns of {relation}. Nothing was changed.\n{error}"
            ) from None
