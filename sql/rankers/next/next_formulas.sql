-- The log-score of `next`: the sum of a part for each of an item's own three signals, and a lift for each
-- link and way of weighting the user's history. The ranker `trending` is the quickest of the three, `rising`, alone.

create macro popular_part(users) as ($popular_weight * ln(1 + cast(users as double)));
create macro trending_part(lately) as ($trending_weight * ln(1 + lately));
create macro rising_part(just_now) as ($rising_weight * ln(1 + just_now));

-- The weight is at least 0, so every reason is a reason for. The scale is the signal's typical size.
create macro lifted(x, weight, scale) as case when weight > 0 then weight * ln(1 + x / scale) else 0 end;
