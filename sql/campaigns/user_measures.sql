-- One row per user, period and measure, with 0 where they did nothing. Period 0 is the time before the campaign.
-- input: exposed, periods
with on_lists as (
    select distinct cast(user_id as string) as user_text, cast(item_id as string) as item_text from exposed
),

per_user as (
    select
        period,
        takings.user_text,
        sum(events) as events,
        sum(case when on_lists.item_text is null then 0 else events end) as listed_items,
        sum(amount) as amount
    from net_takings as takings
    left join on_lists on on_lists.user_text = takings.user_text and on_lists.item_text = takings.item_text
    group by period, takings.user_text
)

select
    users.user_text,
    users.arm,
    periods.period,
    measure,
    cast(coalesce(case measure
        when 'buyers' then sign(events)
        when 'events' then events
        when 'listed_items' then listed_items
        else amount
    end, 0) as double) as y
from campaign_users as users
cross join periods
cross join (values ('buyers'), ('events'), ('listed_items'), ('amount')) as measures (measure)
left join per_user on per_user.user_text = users.user_text and per_user.period = periods.period
where measure <> 'amount' or $has_amounts
