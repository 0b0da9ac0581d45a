-- What the reasons share. Each signal has a wording; `together` and the rankers of ratings take the last.

create macro wording_of(signal) as case signal
    when 'again' then 1 when 'follows' then 2 when 'near' then 3 when 'alike' then 4 when 'walk' then 5 else 6
end;

-- The item and the wording go under the size of the part, so that one MAX finds all three: the wording takes the
-- lowest 3 bits, and the key the next 23.
create macro packed_cause(contribution, via_item_key, signal) as (8 * weight_key(contribution, via_item_key) + wording_of(signal));

-- Whether so many users are enough for "often", "popular" or "trending".
create macro are_many(users) as (users >= 3);

create macro popularity_words(users) as case
    when are_many(users) then case when $reads_events then 'Popular with others' else 'popular with everyone' end
    else case when $reads_events then 'Suggested for you' else 'suggested for you' end
end;

-- Where there is no item of the user's to cite.
create macro uncited_words(users) as case
    when $ranker = 'prediction' then 'highly rated by others'
    when $ranker = 'again' then 'One of your past choices'
    when $ranker = 'trending' and are_many(users) then 'Trending now'
    else popularity_words(users)
end;
