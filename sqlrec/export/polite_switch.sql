-- Runs the statements on PostgreSQL, and steps back for readers as sqlrec itself does.
declare
    statement text;
    asked timestamptz;
    began timestamptz := clock_timestamp();
    patience interval := coalesce(nullif(current_setting('lock_timeout'), '0'), '60s');
    holder text;
begin
    loop
        begin
            asked := clock_timestamp();
            foreach statement in array array[{statements}] loop
                -- Readers queue behind us, so all the locks together get half a second.
                perform set_config(
                    'lock_timeout', greatest(500 - 1000 * extract(epoch from clock_timestamp() -
                    asked), 5)::int::text, true
                );
                execute statement;
            end loop;
            return;
        exception when lock_not_available or deadlock_detected then
            select 'the transaction of process ' || min(pid) into holder
            from pg_locks join pg_class on pg_class.oid = relation
            where relnamespace = to_regnamespace({schema}) and granted and pid <> pg_backend_pid();
            if clock_timestamp() - began > patience then
                raise 'Gave up waiting for %. Nothing was changed.', holder;
            end if;
            raise warning 'Waiting for %.', holder;
            perform pg_sleep(1);
        end;
    end loop;
end
