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

-- The same for a positive weight of any size, or for its logarithm, at 7 digits. Keys are under 2^23, so the key can be
-- read back.
create macro weight_key(weight, key) as log_key(ln(weight), key);
create macro log_key(logarithm, key) as (cast(floor((logarithm) * 1e7 + 7e9 + 0.5) as bigint) * 8388608 + 8388607 - key);

-- An aggregate: the nth largest value, or the smallest if there are fewer. NULLs do not count.
create macro nth_largest(x, n) as (max(x, n)[-1]);

-- The key that a `weight_key` holds.
create macro key_in(weight_key) as cast(8388607 - weight_key % 8388608 as int);

-- Whether a similarity is above 0 at 12 decimals.
create macro is_positive(similarity) as (similarity > cast(5e-13 as double));

-- Beside `time_span`: how many spans before the log's end a moment lies; what is left after so many halvings in each.
create macro spans_before(moment) as least(greatest(coalesce((time_span.latest - moment) / time_span.span, 1), 0), 4);
create macro faded(halvings, spans) as power(cast(0.5 as double), halvings * spans);

-- Limits that keep a bot, a slip or a giant catalogue from setting the cost.
create macro longest_history() as 100;  -- Only so many of a user's items are paired, or lead to others.
create macro largest_basket() as 2000;  -- A larger one is no shopping trip, and is compared with nothing.
create macro few_rows() as 25;  -- So many may stray past the end of a log.
create macro most_items() as 8388607;  -- What `weight_key` has room for.

-- The format of a fit's tables. One that is older goes through a migration.
create macro fit_format() as 3;

create macro x_ln_x(x) as ((x) * ln(greatest(x, 1)));  -- Of a count.

-- How many users, or items, the fit knew. Their keys run from 1 to this.
create macro fitted_subjects() as (case $side when 'user' then $users else $catalogue_items end);

-- A random text that is the same on every engine.
create macro draw(seed) as md5(seed);

-- An id of `items` or of the log, in a type that both have.
create macro joinable(id) as ((id)$to_shared_type);

-- One more key for a window: without it, all the rows that lack an id would be one partition, and one task's work.
create macro when_missing(id, other_key) as case when id is null then other_key end;

-- A small integer of each row's own. The rows are numbered in 256 lots by their names, so that no one task has them all.
create macro key_in_lots(name) as cast(
    256 * row_number() over (partition by number_of(name) % 256 order by name) + number_of(name) % 256 as int
);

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

-- An item's key.
create macro item_key_of(place) as case
    when place <= most_items() then cast(place as int)
    else cast(failure(concat('A model holds at most ', most_items(), ' items, and this would be number ', place)) as int)
end;

-- Whether a regular expression occurs in a text.
create macro matches(text, pattern) as (regexp_replace(text, pattern, '') <> text);

-- With a space in place of each match of a regular expression.
create macro blanked(text, pattern) as regexp_replace(text, pattern, ' ', 'g');

-- A table's row, as texts by their columns' names; a row for each of those names; the text under one.
create macro cells_of(alias) as cast(to_json(alias) as map(varchar, varchar));
create macro names_in(cells) as unnest(map_keys(cells));
create macro cell(cells, name) as cells[name];

create macro hash_of(text) as sha256(text);

-- A text that stops the query with this message.
create macro failure(message) as error(message);
