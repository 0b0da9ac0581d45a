#variable_conflict use_column
declare
    $aliases
    sqlrec_caller name := case current_setting('role') when 'none' then session_user else current_setting('role') end;
begin
    -- It reads with its owner's rights, as a view does, and serves those who may read the view or were granted the function.
    if not has_table_privilege(sqlrec_caller, $lists, 'select') then
        perform from pg_proc, aclexplode(proacl)
        where oid = cast($name as regproc) and case when grantee <> 0 then pg_has_role(sqlrec_caller, grantee, 'usage') end;
        if not found then
            raise insufficient_privilege using
                message = format('permission denied for function %s', $name),
                hint = format('Grant EXECUTE on it, or SELECT on %s, to %I.', $lists, sqlrec_caller);
        end if;
    end if;
    $answers
exception when undefined_table then
    -- A new fit took this one's tables away after the call began. The function that replaced this one answers.
    -- The catalog is asked, since this call's snapshot may be older than that fit. This is fit $fit_id.
    if position('This is fit $fit_id.' in pg_get_functiondef(cast($name as regproc))) > 0 then
        raise;
    end if;
    return query select * from $function($$1, $$2);
end
