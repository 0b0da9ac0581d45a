{# A relation's columns by their lowercase names, or an error if one of the `required` is not among them. #}
{% macro columns_of(relation, required) %}
    {% if target.type not in ('duckdb', 'postgres') %}
        {% do exceptions.raise_compiler_error("sqlrec builds on dbt-duckdb and dbt-postgres, not on " ~ target.type ~ ".") %}
    {% endif %}
    {% set found = {} %}
    {% for column in adapter.get_columns_in_relation(relation) if execute %}
        {% do found.update({column.name | lower: column}) %}
    {% endfor %}
    {% for name in required if found and name | lower not in found %}
        {% do exceptions.raise_compiler_error("sqlrec needs the column " ~ name ~ " in " ~ relation ~ ".") %}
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

{# The project's ratings or events, with NULL for the columns that they lack. With none, no rows, and the ids of `other`. #}
{% macro read_log(name, columns, other) %}
    {%- set relation = ref(name or other) -%}
    {%- set found = sqlrec.columns_of(relation, ['user_id', 'item_id'] + (['rating'] if name and 'rating' in columns else [])) -%}
select
    {{ sqlrec.id_of(found, 'user_id') }} as user_id,
    {{ sqlrec.id_of(found, 'item_id') }} as item_id
    {%- for column, kind in columns.items() %},
        {%- set value = sqlrec.quoted(found[column].name) if name and column in found else 'null' %}
        {%- set is_zoned = value != 'null' and 'with time zone' in found[column].dtype | lower %}
    cast({{ value }}{{ " at time zone 'UTC'" if is_zoned }} as {{ kind }}) as {{ column }}
    {%- endfor %}
from {{ relation }}{{ " where false" if not name }}
{% endmacro %}

{# The project's items, with ids of the log's type. Rules read the `required` columns, and links by words the `wanted`. #}
{% macro read_items(name, required, wanted, log_relation) %}
    {%- set relation = ref(name) if name else log_relation -%}
    {%- set found = sqlrec.columns_of(relation, ['item_id'] + required) -%}
    {%- set in_log = sqlrec.columns_of(log_relation, []).get('item_id') -%}
    {%- set id = sqlrec.id_of(found, 'item_id') -%}
select
    {% if in_log and in_log.is_string() -%} cast({{ id }} as text)
    {%- elif in_log and found['item_id'].is_string() -%}
        cast(case when {{ id }} ~ '^-?[0-9]{1,18}$' or {{ 'uuid' == in_log.dtype | lower }} then {{ id }} end as {{ in_log.dtype }})
    {%- else -%} {{ id }}
    {%- endif %} as item_id,
    cast({{ sqlrec.quoted(found['title'].name) if 'title' in found else 'null' }} as text) as title
    {%- for column in (required + wanted) | unique if column != 'title' %},
        {%- set is_there = name and column | lower in found %}
        {%- if found and name and not is_there %}
            {%- do exceptions.warn("sqlrec was fitted with the items' column " ~ column ~ ", which " ~ name ~ " lacks.") %}
        {%- endif %}
    {{ sqlrec.quoted(found[column | lower].name) if is_there else 'cast(null as text)' }} as {{ sqlrec.quoted(column) }}
    {%- endfor %}
from {{ relation }}{{ " where false" if not name }}
{% endmacro %}
