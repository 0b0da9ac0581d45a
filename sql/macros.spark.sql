-- Spark's spellings of `macros`. Times go by way of the epoch: in the session's zone, an hour happens twice.
create macro row_position() as monotonically_increasing_id();
create macro utc_now() as zoned_to_utc(now());
create macro epoch_to_utc(seconds) as (cast('1970-01-01' as timestamp) + make_dt_interval(0, 0, 0, 1) * (seconds));
create macro zoned_to_utc(moment) as (
    cast('1970-01-01' as timestamp) + make_dt_interval(0, 0, 0, 0.000001) * unix_micros(cast(moment as timestamp_ltz))
);
create macro failure(message) as raise_error(message);
create macro epoch_of(moment) as (cast(timestampdiff(microsecond, cast('1970-01-01' as timestamp), moment) as double) / 1e6);
create macro number_of(text) as cast(conv(substr(md5(text), 1, 8), 16, 10) as bigint);
create macro pieces_of(text) as explode(split(text, ' '));
create macro numbers_to(last) as explode(sequence(1, last));
create macro hash_of(text) as sha2(text, 256);
create macro blanked(text, pattern) as regexp_replace(text, pattern, ' ');
create macro nth_largest(x, n) as get(sort_array(collect_list(x), false), cast(least(count(x), n) - 1 as int));
create macro cells_of(alias) as from_json(to_json(struct(alias.*)), 'map<string, string>');
create macro names_in(cells) as explode(map_keys(cells));
create macro cell(cells, name) as try_element_at(cells, name);
