-- The stages that take a target's candidates to their chances.

-- Of a GROUP BY over what leads to an item. One that is a candidate anyway has no pull.
create macro pull_key() as case when max(is_free) = 0 and sum(link_pull()) > 0 then weight_key(sum(link_pull()), item_key) end;

create macro is_a_candidate(target) as (
    is_free = 1 or pull is not null and row_number() over (partition by target order by pull desc nulls last)
        <= case when are_far_reaching(count(pull) over (partition by target)) then 200 else 70 end
);

-- Of a GROUP BY over the history's items of one sort; and of one over an item's attributes.
create macro leaning_to_sort() as ln(1 + sum(again_all / usual));
create macro attribute_signals() as
    each_attribute(max(case when attribute = k then leaning end) as sort_k, max(case when attribute = k then favour end) as segment_k);

create macro is_on_the_shortlist(target) as (
    competes and row_number() over (partition by target order by competes desc, log_key(total, item_key) desc) <= shortlist()
);

-- The `cutoff` is the shortlist's last sum, and the `mass` is the logarithm of a softmax's divisor.
create macro levels_of_the_list(target) as
    coalesce(min(case when is_shortlisted then total end) over (partition by target), 0) as cutoff,
    coalesce(ln(sum(case when competes then exp(bounded(total)) end) over (partition by target)), 0) as mass;

-- The signals of the target's `own` item. They are 0 for one that is not in their history.
create macro habit_signals() as
    coalesce(own.again_last, 0) as again_last,
    coalesce(own.again_recent, 0) as again_recent,
    coalesce(own.again_all, 0) as again_all,
    coalesce(own.seen, 0) as seen,
    coalesce(own.had, 0) as had,
    coalesce(own.times, 0) as times,
    coalesce(own.occasions_since, 0) as occasions_since,
    coalesce(own.days_since, 0) as days_since,
    coalesce(own.own_occasions, 0) as own_occasions,
    coalesce(own.share, 0) as share,
    coalesce(own.item_repeats, 0) as item_repeats,
    coalesce(own.user_repeats, 0) as user_repeats,
    coalesce(own.early, 0) as early,
    coalesce(own.late, 0) as late,
    coalesce(own.own_popular, 0) as own_popular,
    coalesce(own.own_trending, 0) as own_trending,
    coalesce(own.own_rising, 0) as own_rising;

-- Of `item_signals`: how high an item that is not a head can stand, for a user and for a visitor.
create macro bounds_of_the_rest() as
    coalesce(max(case when not is_head then standing_part() end), -1e3) as best_standing,
    coalesce(max(case when not is_head then visitor_standing() end), -1e3) as visitor_knee;

-- A smooth max(0, lead) keeps the shortlist above the cutoff, in the trees' order. What is no candidate stays below it.
create macro result_of_the_stages() as case
    when lead_over_cutoff is not null then cutoff + (lead_over_cutoff + sqrt(lead_over_cutoff * lead_over_cutoff + 0.1)) / 2
    when is_candidate then total
    else least(total - greatest(best_standing - cutoff, 0), cutoff) - 1e-6
end;

-- The log-odds at the cutoff. It is NULL for a target with no history.
create macro knee_of_the_target() as (
    fitted(calibration, intercept) + fitted(calibration, cutoff) * cutoff + fitted(calibration, mass) * mass
        + fitted(calibration, user_events) * user_events + fitted(calibration, user_occasions) * user_occasions
        + fitted(calibration, idle_days) * idle_days
);

create macro calibrated() as case
    when knee is null then chance_of(as_a_visitor, visitor_knee + by_membership)
    else chance_of(
        knee + (result - cutoff) * case when result > cutoff then fitted(calibration, above) else fitted(calibration, below) end,
        knee
    )
end;
