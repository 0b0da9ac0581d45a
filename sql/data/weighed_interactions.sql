-- One row per row of `unweighed`: what its kind's name plainly means, what it weighs, and whether it is to be foreseen.
-- Names are compared without case, punctuation, "item" or "product", so that "Product Removed" is "removed".
-- An event with no kind is a purchase if it has a basket or a quantity.
-- input: unweighed
with spelled as (
    select *, text_once(replace(replace(translate(lower(kind), ' _-.:/', ''), 'product', ''), 'item', '')) as name
    from unweighed
),

meant as (
    select
        *,
        text_once(case
            when coalesce(kind, '') = '' then case when basket_id is null and quantity is null then 'unnamed' else 'purchase' end
            when name in ('view', 'purchase', 'rating') then name
            when matches(name, 'impression|^(viewlist|listviewed|shown|served|displayed|exposed|exposure)$') then 'impression'
            when matches(name, '^(view|click)|^(page|pdp|screen|details?)+(view|click)|^(pv|visit|browse|select)$') then 'view'
            when matches(name, 'remov|^delete|^un(like|favou?rite|save|follow|subscribe|wish)') then 'removal'
            when matches(name, 'dislike|thumbs?down|downvote|notinterested|^(hide|hidden|dismiss(ed)?)$') then 'dislike'
            when matches(name, 'refund|cancel|chargeback|void(ed)?$|return(s|ed)?$|^return(ed|order|purchase|request|complete|receive|approve)')
                then 'return'
            when matches(name, '^(checkoutcompleted?|completed?checkout)$') or matches(
                name,
                '^(ecommerce|inapp|online|web|store|instore|offline|onetime|subscription|first|repeat|new|placed?|created?|completed?)?'
                    || '(purchase[ds]?|buy|bought|order(s|ed)?|sales?|sold|transactions?|paid)'
                    || '(created|completed?|placed|confirmed|paid|success|event)?$'
            ) then 'purchase'
            when matches(name, '^(add|cart|wish|like|favou?rite|save|thumbs?up|upvote)|added$') then 'liking'
            else 'other'
        end) as meaning
    from spelled
)

select
    *,
    cast(coalesce($kind_weight, case
        when meaning in ('dislike', 'return', 'removal') then -1
        when meaning = 'impression' then 0
        else 1
    end) as double) as weight,
    coalesce($kind_is_goal, case
        when not $purchases_are_goal or meaning in ('purchase', 'unnamed', 'rating') then 1  -- A rater has had the item.
        else 0
    end) as is_goal
from meant
