-- Expressions that many files share. macros.ENGINE.sql respells those that an engine lacks.

-- Inside the rating scale.
create macro clip(rating) as least(greatest(rating, $low), $high);

-- A user's bias: the sum of their residuals, shrunk as if $user_reg more ratings had shown none.
create macro user_bias(residuals, n) as (residuals / ($user_reg + n));

-- x: a rating with its user's and its item's anchors taken out, in units of their spreads.
create macro normalised(rating, anchors, spreads) as ((rating - (anchors)) / (spreads));

-- A deviation that is 0 but for rounding gives way to that of all ratings.
create macro usable(deviation) as case when deviation > 1e-9 * $unit then deviation else $unit end;

-- EBCR: the share of co-ratings with the same taste, shrunk towards a Beta prior.
create macro shrunk_ratio(concordant, n, alpha, beta) as ((concordant + alpha) / (n + alpha + beta));

-- 1 like, 0 neutral, -1 dislike. The 1e-9 keeps a z-score on the boundary neutral on every engine.
create macro taste_of(z) as case when z > $neutral + 1e-9 then 1 when z < -$neutral - 1e-9 then -1 else 0 end;

-- Grows with the similarity at 12 decimals, and then favours the smaller key. With one integer to order
-- by, the engines keep a top N in a heap instead of sorting.
create macro sort_key(similarity, key) as (cast(floor(similarity * 1e12 + 0.5) as bigint) * 8388608 - key);

-- A score at 11 digits, however small it is: engines differ in a sum's last bit, and must still agree on ties.
create macro significant(score) as (sign(score) * round(ln(1 + abs(score) / $resolution) * 1e11));

-- The same for a positive weight of any size, at 7 digits. Keys are under 2^23, so the key can be read back.
create macro weight_key(weight, key) as (cast(floor(ln(weight) * 1e7 + 7e9 + 0.5) as bigint) * 8388608 + 8388607 - key);

-- An affinity, and a trace of popularity, under 1e-9, that orders the items for which there is none.
create macro appeal(affinity, raters) as (affinity + 1e-9 * ln(1 + cast(raters as double)) / ln(1 + $ratings));

-- Co-occurrence on EASE's scale: the weight that two items would get if no other item were related.
create macro stand_in_weight(overlap, raters, other_raters) as (overlap / (greatest(raters, other_raters) + $ease_reg));

-- What the ranker `again` sorts by: the most often first, and of those the latest.
create macro habit(times, age) as (times + 1 / cast(age + 2 as double));

-- What a hit at this rank is worth in a list of $n, for nDCG.
create macro gain(rank) as case when rank <= $n then 1 / ln(1 + cast(rank as double)) else 0 end;

create macro x_ln_x(x) as ((x) * ln(greatest(x, 1)));  -- Of a count.

-- How many users, or items, the fit knew. Their keys run from 1 to this.
create macro fitted_subjects() as (case $side when 'user' then $users else $items end);

-- A random text that is the same on every engine.
create macro draw(seed) as md5(seed);

-- What to order ids by, so that every engine orders them alike.
create macro bytewise(id) as id;

create macro row_position() as row_number() over ();
create macro utc_now() as make_timestamp(epoch_us(now()));
create macro epoch_to_utc(seconds) as make_timestamp(cast((seconds) * 1e6 as bigint));
create macro zoned_to_utc(moment) as (cast(moment as timestamptz) at time zone 'UTC');

create macro epoch_of(moment) as epoch(moment);

-- A number from 0 to 2^32 that a text decides.
create macro number_of(text) as cast('0x' || substr(md5(text), 1, 8) as bigint);

-- The nth of a run of numbers from 0 to 1 that such a seed decides, for n up to 200.
create macro uniform_of(seed, n) as (cast(seed * (48271 * n * n + 16807 * n) % 2147483647 as double) / 2147483647);

-- A costly expression of a subquery, which the query around it reads many times.
create macro once(expression) as (expression);
create macro text_once(expression) as (expression);

-- In a select list: one row for each whole number from 1, and for each piece between blanks.
create macro numbers_to(last) as unnest(generate_series(1, last));
create macro pieces_of(text) as unnest(string_split(text, ' '));

-- An item's key. `weight_key` has room for $most_items.
create macro item_key_of(place) as case
    when place <= $most_items then cast(place as int)
    else cast(failure(concat('A model holds at most ', $most_items, ' items, and this would be number ', place)) as int)
end;

-- Whether a regular expression occurs in a text.
create macro matches(text, pattern) as (regexp_replace(text, pattern, '') <> text);

-- With a space in place of each match of a regular expression.
create macro blanked(text, pattern) as regexp_replace(text, pattern, ' ', 'g');

create macro hash_of(text) as sha256(text);

-- A text that stops the query with this message.
create macro failure(message) as error(message);
