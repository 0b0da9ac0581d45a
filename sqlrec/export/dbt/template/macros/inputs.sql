{# What a variable names: a model or seed, or a ref() or source() that is written out, in braces or not. #}
{% macro relation_named(name) %}
    {% set call = modules.re.fullmatch("\\s*(ref|source)\\s*\\((.*)\\)\\s*", name | string) %}
    {% if call %}
        {% set parts = modules.re.findall("[\"']([^\"']+)[\"']", call.group(2)) %}
        {{ return(source(*parts) if call.group(1) == 'source' else ref(*parts)) }}
    {% elif name is not string or modules.re.search('"|[.].*[.]|^__dbt__cte__', name) %}
        {{ return(name) }}
    {% endif %}
    {{ return(source(*name.split('.')) if '.' in name else ref(name)) }}
{% endmacro %}

{# The project's relation as it is. Where it gives none: no rows, with the columns of `other`. #}
{% macro given(name, other) -%}
select * from {{ sqlrec.relation_named(name or other) }}{{ " where false" if not name }}
{%- endmacro %}

{# A relation's columns by their lowercase names, or an error if one of the `required` is not among them. #}
{% macro columns_of(relation, required, name) %}
    {% if target.type not in ('duckdb', 'postgres') %}
        {% do exceptions.raise_compiler_error("sqlrec builds on dbt-duckdb and dbt-postgres, not on " ~ target.type ~ ".") %}
    {% endif %}
    {% set found = {} %}
    {% for column in adapter.get_columns_in_relation(relation) if execute %}
        {% do found.update({column.name | lower: column}) %}
    {% endfor %}
    {% if execute and not found and flags.WHICH in ('run', 'build') %}
        {% do exceptions.raise_compiler_error("sqlrec cannot list the columns of " ~ relation ~ ". Build it first.") %}
    {% endif %}
    {% for column in required if found and column | lower not in found %}
        {% do exceptions.raise_compiler_error("sqlrec needs the column " ~ column ~ " in " ~ name ~ ".") %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{% macro quoted(name) -%}
    "{{ name | replace('"', '""') }}"
{%- endmacro %}

{# A seed or a data frame may hold the id 196 as 196.0. #}
{% macro id_of(found, name) -%}
    {%- set column = sqlrec.quoted(found[name].name) if found else name -%}
    {{ "cast(" ~ column ~ " as bigint)" if found and found[name].is_float() else column }}
{%- endmacro %}

{# The project's ratings or events, with NULL for the columns that they lack. #}
{% macro read_log(relation, name, columns) %}
    {%- set found = sqlrec.columns_of(relation, ['user_id', 'item_id'] + (['rating'] if name and 'rating' in columns else []), name) -%}
select
    {{ sqlrec.id_of(found, 'user_id') }} as user_id,
    {{ sqlrec.id_of(found, 'item_id') }} as item_id
    {%- for column, kind in columns.items() %},
        {%- set value = sqlrec.quoted(found[column].name) if name and column in found else 'null' %}
        {%- set value = 'null' if value != 'null' and column == 'price' and found[column].is_string() else value %}
        {%- set is_zoned = value != 'null' and 'with time zone' in found[column].dtype | lower %}
    cast({{ value }}{{ " at time zone 'UTC'" if is_zoned }} as {{ kind }}) as {{ column }}
    {%- endfor %}
from {{ relation }}
{% endmacro %}

{# A seed may hold the id 196 as 196.0. #}
{% macro id_as_text(column) -%}
    case
        when cast(pg_typeof({{ column }}) as text) in ('double', 'double precision', 'float', 'real')
            then regexp_replace(cast({{ column }} as text), '[.]0$', '')
        else cast({{ column }} as text)
    end
{%- endmacro %}

{# The pairs of one relation or of a list of them, as text. #}
{% macro read_pairs(names) %}
    {%- for name in (names if names is sequence and names is not string else [names]) %}
select
    {%- for side in ('user', 'item') %}
    {{ sqlrec.id_as_text(side ~ '_id') }} as {{ side }}_text{{ ',' if loop.first }}
    {%- endfor %}
from {{ sqlrec.relation_named(name) }}
{{ 'union all' if not loop.last }}
    {%- endfor %}
{% endmacro %}

{# One of the tables of --only, with its columns as text. `names` must list as many as the fit had, in its order. #}
{% macro read_range(names, number, tables, columns) %}
    {%- set listed = names if names is sequence and names is not string else [names] -%}
    {%- if listed | length != tables -%}
        {%- do exceptions.raise_compiler_error("sqlrec_only must list " ~ tables ~ " relations, as the fit's --only did.") -%}
    {%- endif -%}
select
    {%- for column in columns %}
    {{ sqlrec.id_as_text(column) }} as {{ sqlrec.quoted(column | lower) }}{{ ',' if not loop.last }}
    {%- endfor %}
from {{ sqlrec.relation_named(listed[number - 1]) }}
{% endmacro %}

{# The id of an item or a user in the type that it has in the log, so that the two join. #}
{% macro id_as_in_log(found, column, log_relation, name) -%}
    {%- set in_log = sqlrec.columns_of(log_relation, [], name).get(column) -%}
    {%- set id = sqlrec.id_of(found, column) -%}
    {%- if in_log and in_log.is_string() -%} cast({{ id }} as text)
    {%- elif in_log and found[column].is_string() -%}
        cast(case when {{ id }} ~ '^-?[0-9]{1,18}$' or {{ 'uuid' == in_log.dtype | lower }} then {{ id }} end as {{ in_log.dtype }})
    {%- else -%} {{ id }}
    {%- endif %}
{%- endmacro %}

{# The project's users, with all their columns. #}
{% macro read_users(relation, name, log_relation) %}
    {%- set found = sqlrec.columns_of(relation, ['user_id'], name) -%}
select
    {{ sqlrec.id_as_in_log(found, 'user_id', log_relation, name) }} as user_id
    {%- for key, column in found.items() if name and key != 'user_id' %},
    {{ sqlrec.quoted(column.name) }}
    {%- endfor %}
from {{ relation }}
{% endmacro %}

{# The project's items. Rules read the `required` columns, and links by words the `wanted`. #}
{% macro read_items(relation, name, required, wanted, log_relation) %}
    {%- set found = sqlrec.columns_of(relation, ['item_id'] + required, name) -%}
select
    {{ sqlrec.id_as_in_log(found, 'item_id', log_relation, name) }} as item_id,
    cast({{ sqlrec.quoted(found['title'].name) if name and 'title' in found else 'null' }} as text) as title
    {%- for column in (required + wanted) | unique if column != 'title' %},
        {%- set is_there = name and column | lower in found %}
        {%- if found and name and not is_there %}
            {%- do exceptions.warn("sqlrec was fitted with the items' column " ~ column ~ ", which " ~ name ~ " lacks.") %}
        {%- endif %}
    {{ sqlrec.quoted(found[column | lower].name) if is_there else 'cast(null as text)' }} as {{ sqlrec.quoted(column) }}
    {%- endfor %}
from {{ relation }}
{% endmacro %}
