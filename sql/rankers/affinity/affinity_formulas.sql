-- What `ease` and `cooccurrence` share with their shortcuts.

-- An affinity, and a trace of popularity, under 1e-9, that orders the items for which there is none.
create macro appeal(affinity, raters) as (affinity + 1e-9 * ln(1 + cast(raters as double)) / ln(1 + $ratings));

-- Where the ratings tell only who took what, it is 1.
create macro chance_of_liking(prediction) as case
    when $implicit then 1
    else 1 / (1 + exp(least(greatest(-2.2 * (prediction - $even_odds) / $unit, -300), 300)))
end;

-- Co-occurrence on EASE's scale: the weight that two items would get if no other item were related.
create macro stand_in_weight(overlap, raters, other_raters) as (overlap / (greatest(raters, other_raters) + $ease_reg));
