-- How a pair's sum is shared among the target's items that lead to it, and what a reason then says.

-- What one link of each kind adds: its share of the part under each weighting.
create macro parts_by_link() as
    once(together * per_link(together_last, together_recent, together_all)) as together,
    once(follows * per_link(follows_last, follows_recent, follows_all)) as follows,
    once(near * per_link(near_last, near_recent, near_all)) as near,
    once(walk * per_link(walk_last, walk_recent, walk_all)) as walk,
    once(alike * per_link(alike_last, alike_recent, alike_all)) as alike;
create macro per_link(x_last, x_recent, x_all) as (
    share_of(again_last, x_last) + share_of(again_recent, x_recent) + share_of(again_all, x_all)
);
create macro share_of(weighting, x) as if_fitted(x, weight, case when x > 0 then link_part(x) * weighting / x else 0 end);

-- In a list for buying again, the reason is always the habit.
create macro cited_habit() as case when $offers_only_repeats then 1e3 else habit_part() end;

create macro words_of_the_signal() as case
    when signal = 'again' and verb = 'bought' and is_due then 'You are due to buy ' || title || ' again'
    when signal = 'again' then own_item_words(verb, title)
    when signal = 'alike' then 'Similar to ' || title
    when signal = 'walk' then 'Goes with ' || title
    when signal = 'near' and is_often_with then 'Often ' || verb || ' with ' || title
    when signal in ('follows', 'near') and is_often_after then 'Often ' || verb || ' after ' || title
    else shared_words(is_common, verb, title)
end;
