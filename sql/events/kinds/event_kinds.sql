-- One row per kind of event: what its name plainly means, what it weighs, and whether it is to be foreseen.
-- Names are compared without case, punctuation, "item" or "product", so that "Product Removed" is "removed".
with spelled as (
    select kind, replace(replace(translate(lower(kind), ' _-.:/', ''), 'product', ''), 'item', '') as name
    from (select distinct coalesce(kind, '') as kind from all_events) as kinds
),

meant as (
    select
        kind,
        case
            when kind = '' then 'unnamed'
            when matches(name, 'impression|^(viewlist|listviewed|shown|served|displayed|exposed|exposure)$') then 'impression'
            when matches(name, 'remov|^delete|^un(like|favou?rite|save|follow|subscribe|wish)') then 'removal'
            when matches(name, 'dislike|thumbs?down|downvote|notinterested|^(hide|hidden|dismiss(ed)?)$') then 'dislike'
            when matches(name, 'refund|cancel|chargeback|return(s|ed)?$|^return(order|purchase|request)') then 'return'
            when matches(name, '^(ecommerce|inapp|online|web|store|instore|offline|placed?|completed?)?(purchase[ds]?|buy|bought|order(s|ed)?|sales?|sold|transactions?|paid)(completed?|placed|confirmed|paid|success)?$')
                or matches(name, '^(checkoutcompleted?|completed?checkout)$') then 'purchase'
            when matches(name, '^(page|details?)?(view(s|ed)?|click(s|ed)?|pv|visit|browse|select)(page|details?|content)?$') then 'view'
            else 'other'
        end as meaning
    from spelled
)

select
    kind,
    meaning,
    cast(coalesce($kind_weight, case
        when kind in ($goal_kinds) then 1
        when meaning in ('dislike', 'return', 'removal') then -1
        when meaning = 'impression' then 0
        else 1
    end) as double) as weight,
    case
        when $has_goal then case when kind in ($goal_kinds) then 1 else 0 end
        -- Whoever rated an item has had it.
        when not $purchases_are_goal or meaning in ('purchase', 'unnamed') or kind = 'rating' then 1
        else 0
    end as is_goal
from meant
