-- The formulas of `next`. Each signal is a column, and the driver has fitted its weight.

-- What a signal adds to the sum. One that comes through links is a positive number of any size, and its scale is the
-- typical one.
create macro part(x) as if_fitted(x, weight, fitted(x, weight) * x);
create macro link_part(x) as if_fitted(x, weight, case when x > 0 then fitted(x, weight) * ln(1 + x / fitted(x, scale)) else 0 end);

-- A link's shares of all its item's links, by users, by walks and by words. The totals are columns of a GROUP BY over the item.
create macro link_strength() as
    (2 * share_in(together + follows + near, by_users) + share_in(walk, by_walks) / 2 + 1.5 * share_in(alike, by_words));
create macro link_totals() as sum(together + follows + near) as by_users, sum(walk) as by_walks, sum(alike) as by_words;
create macro share_in(x, total) as coalesce((x) / nullif(total, 0), 0);

-- How hard one of the history's items pulls along one of its links; whether a history reaches so many items.
create macro link_pull() as ((again_last + again_recent + again_all) * strength);
create macro are_far_reaching(items) as (items > 700);

-- Columns of a GROUP BY over `habits` and `links`. A history's three weightings are also its items' links to themselves.
create macro summed_links() as
    sum(again_last * together) as together_last, sum(again_recent * together) as together_recent, sum(again_all * together) as together_all,
    sum(again_last * follows) as follows_last, sum(again_recent * follows) as follows_recent, sum(again_all * follows) as follows_all,
    sum(again_last * near) as near_last, sum(again_recent * near) as near_recent, sum(again_all * near) as near_all,
    sum(again_last * walk) as walk_last, sum(again_recent * walk) as walk_recent, sum(again_all * walk) as walk_all,
    sum(again_last * alike) as alike_last, sum(again_recent * alike) as alike_recent, sum(again_all * alike) as alike_all;

-- The sum is these four.
create macro linked_part() as (
    link_part(together_last) + link_part(together_recent) + link_part(together_all)
    + link_part(follows_last) + link_part(follows_recent) + link_part(follows_all)
    + link_part(near_last) + link_part(near_recent) + link_part(near_all)
    + link_part(walk_last) + link_part(walk_recent) + link_part(walk_all)
    + link_part(alike_last) + link_part(alike_recent) + link_part(alike_all)
);

create macro habit_part() as (
    link_part(again_last) + link_part(again_recent) + link_part(again_all)
    + part(seen) + part(had) + part(times) + part(occasions_since) + part(days_since) + part(own_occasions)
    + part(share) + part(item_repeats) + part(user_repeats) + part(early) + part(late)
    + part(own_popular) + part(own_trending) + part(own_rising)
);

create macro standing_part() as (part(popular) + part(trending) + part(rising) + part(adopted) + part(newcomers));

create macro attributes_part() as sum_attribute(part(sort_k) + part(segment_k));

-- The log-odds for a visitor, or for a customer who has done nothing yet. They have weights of their own, since with no
-- history to go by, the trend and the segments say more.
create macro visitor_part(x) as if_fitted(visitor, x, weight, fitted(visitor, x, weight) * x);
create macro visitor_standing() as (fitted(visitor, intercept) + visitor_part(trending_share) + visitor_part(rising_share));
create macro visitors_odds() as (visitor_standing() + visitor_part(in_a_segment) + sum_attribute(visitor_part(segment_k)));

-- Above the knee, this is the logistic function. Below, where chances are small, they fall in proportion to the odds. So
-- those items keep one order for all users, under any --boost.
create macro chance_of(log_odds, knee) as
    (exp(bounded(log_odds)) / (1 + exp(bounded(greatest(log_odds, knee)))));
create macro bounded(exponent) as least(greatest(exponent, -300), 300);

-- Whether the weights were learned on such an item: under --offer new, they know nothing of what a user has had.
create macro is_learned(has_had) as (has_had <= fitted(learned_repeats));

create macro shortlist() as 50;  -- The trees correct so many of a user's candidates.
create macro days(seconds) as ((seconds) / 86400);
