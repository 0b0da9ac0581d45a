-- One row per item: what is said of it to the one who is asked about, where there is nothing of theirs to cite.
-- input: uncited_reasons, visitor_reasons
select item_key, reason from uncited_reasons where $scores_visitors
union all
select item_key, reason from uncited_reasons where not $scores_visitors and exists (select 1 from targets)
union all
select item_key, reason from visitor_reasons where not $scores_visitors and not exists (select 1 from targets)
