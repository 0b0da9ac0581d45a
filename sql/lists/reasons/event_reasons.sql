-- One row per pair that has an event to cite, in words that can go into an email. The verb is that of the target's
-- own events. What is said of other people, enough of them must have done, or the reason says less.
-- supplies: cited_reasons when $reads_events
with claims as (
    select via_item_key, item_key, verb, is_often_after, is_often_with from common_links where $counts_links
    union all
    select item_key as via_item_key, item_key, '' as verb, false as is_often_after, false as is_often_with
    from listable_items
    where not $counts_links and 1 = 0
)

select
    causes.target,
    causes.item_key,
    causes.via_item_id,
    case
        when wording = 1 and own.verb = 'chosen' then 'You have shown interest in ' || title
        when wording = 1 then 'You have ' || own.verb || ' ' || title || ' before'
        when wording = 4 then 'Similar to ' || title
        when wording = 5 then 'Goes with ' || title
        when wording = 3 and is_often_with then 'Often ' || own.verb || ' with ' || title
        when wording in (2, 3) and is_often_after then 'Often ' || own.verb || ' after ' || title
        when claims.verb is not null then 'Popular with people who have ' || own.verb || ' ' || title
        else 'Based on your interest in ' || title
    end as reason
from named_causes as causes
join citable_items as own on own.target = causes.target and own.item_key = causes.via_item_key
left join claims on claims.via_item_key = causes.via_item_key and claims.item_key = causes.item_key and claims.verb = own.verb
