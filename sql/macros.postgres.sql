-- PostgreSQL's spellings of `macros`.
create macro count_if(condition) as count(*) filter (where condition);
create macro draw(seed) as (md5(seed) collate "C");  -- In Danish, aa sorts after z.
create macro bytewise(id) as
    case when pg_typeof(id) in ('smallint', 'integer', 'bigint', 'numeric') then id::text::numeric end,
    id::text collate "C";
create macro utc_now() as (clock_timestamp() at time zone 'UTC');
create macro epoch_to_utc(seconds) as (to_timestamp(seconds) at time zone 'UTC');
create macro failure(message) as cast(cast(message as int) as string);
create macro epoch_of(moment) as cast(extract(epoch from moment) as double);
create macro number_of(text) as cast(cast('x' || substr(md5(text), 1, 8) as bit(32)) as bigint);
create macro pieces_of(text) as unnest(string_to_array(text, ' '));
create macro numbers_to(last) as generate_series(1, last);
create macro once(expression) as case when clock_timestamp() is not null then expression end;  -- Else the planner writes it out at each use.
create macro hash_of(id) as encode(sha256(convert_to(id, 'UTF8')), 'hex');
create macro text_once(expression) as case when random() >= 0 then expression end;
create macro nth_largest(x, n) as (array_remove(array_agg(x order by x desc), null))[least(count(x), n)];
create macro cells_of(alias) as to_jsonb(alias);
create macro names_in(cells) as jsonb_object_keys(cells);
create macro cell(cells, name) as (cells ->> name);
