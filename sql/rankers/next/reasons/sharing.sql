-- What one unit of a link from one of the target's items adds to the sum: its share of the part under each weighting.
create macro per_link(x_last, x_recent, x_all) as (
    share_of(again_last, x_last) + share_of(again_recent, x_recent) + share_of(again_all, x_all)
);
create macro share_of(weighting, x) as case when x > 0 and fitted(x, weight) > 0 then link_part(x) * weighting / x else 0 end;
