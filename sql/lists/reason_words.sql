-- A reason, in words that can go into an email. Each signal has a wording; `together` takes the last.

create macro wording_of(signal) as case signal
    when 'again' then 1 when 'follows' then 2 when 'near' then 3 when 'alike' then 4 when 'walk' then 5 else 6
end;

-- The item and the wording go under the size of the part, so that one MAX finds all three: the wording takes the
-- lowest 3 bits, and the key the next 23.
create macro packed_cause(contribution, via_item_key, signal) as (8 * weight_key(contribution, via_item_key) + wording_of(signal));

create macro worded(wording, title) as case
    when wording is null then case
        when $ranker = 'prediction' then 'highly rated by others'
        when not $reads_events then 'popular with everyone'
        when $ranker = 'again' then 'One of your past choices'
        when $ranker = 'trending' then 'Trending now'
        else 'Popular with others'
    end
    when not $reads_events then 'because you rated ' || title
    when wording = 1 and $verb = 'bought' then 'You have bought ' || title || ' before'
    when wording = 1 then 'You have shown interest in ' || title
    when wording = 2 then 'Often ' || $verb || ' after ' || title
    when wording = 3 then 'Often ' || $verb || ' with ' || title
    when wording = 4 then 'Similar to ' || title
    when wording = 5 then 'Goes with ' || title
    else 'Popular with people who have ' || $verb || ' ' || title
end;
