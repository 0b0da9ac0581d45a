-- The ids' types are known only where this runs.
declare
    user_type text := (select format_type(atttypid, null) from pg_attribute where attrelid = cast($lists as regclass) and attname = 'user_id');
    item_type text := (select format_type(atttypid, null) from pg_attribute where attrelid = cast($lists as regclass) and attname = 'item_id');
    parameters text := format($parameters, user_type, item_type);
    result text := format('TABLE(rank bigint, item_id %1$$s, title text, score double precision, via_item_id %1$$s, reason text)', item_type);
    earlier regproc := to_regproc($name);
    grants text[];
    statement text;
begin
    if lower(pg_get_function_arguments(earlier) || pg_get_function_result(earlier)) <> lower(parameters || result) then
        select array_agg(format('grant execute on function %s to %s', $name, cast(grantee as regrole)))
            filter (where grantee <> 0)
        into grants
        from pg_proc, aclexplode(proacl)
        where oid = earlier;
        execute format('drop function %s', $name);
    end if;
    -- The plan is made once for each connection. Compiling it, or starting workers, would take longer than running it.
    execute format(
        'create or replace function %s(%s) returns %s language plpgsql stable security definer rows 10 '
        'set search_path = %s set jit = off set plan_cache_mode = force_generic_plan '
        'set max_parallel_workers_per_gather = 0 set random_page_cost = 0.5 set work_mem = ''32MB'' as %L',
        $name, parameters, result,
        (select string_agg(quote_ident(name), ', ') from unnest($schemas || cast('pg_temp' as name)) as name),
        replace($body, 'sqlrec_nobody', format('cast(%L as %s)', repeat('0', 32), user_type))
    );
    foreach statement in array coalesce(grants, '{}') loop
        execute statement;
    end loop;
    execute format('comment on function %s is %L', $name, $comment);
end
