{# A costly model's SELECT is for one block of users or items, so that its memory does not grow with the data. #}
{% macro first_block(size) -%}
    1 and {{ size }} /* the first block; a hook adds the rest */
{%- endmacro %}

{# Runs that SELECT again for each later block, if it has a `size`. The last block has no upper end. #}
{% macro finish_table(indexes, size=none, counted=none) %}
    {% if sqlrec.is_overridden('table') %}
        {% do sqlrec.remake_as('table', indexes) %}
    {% endif %}
    {% if execute and size %}
        {% set keys = run_query("select count(*) from " ~ counted)[0][0] | int %}
        {% for first in range(size + 1, [keys, size + 1] | max + 1, size) %}
            {% set block = first ~ " and " ~ (2147483647 if loop.last else first + size - 1) %}
            {% do run_query("insert into " ~ this ~ "\n" ~ sqlrec.whole_query() | replace(sqlrec.first_block(size), block)) %}
        {% endfor %}
    {% endif %}
    {% if target.type == 'postgres' %} analyze {{ this }} {% endif %}
{% endmacro %}

{# Compiling these long plans takes PostgreSQL longer than running them. #}
{% macro before_table() %}
    {% if target.type == 'postgres' %} set local jit = off; set local work_mem = '256MB' {% endif %}
{% endmacro %}

{# DuckDB relies on the sort order instead. #}
{% macro indexes_on(columns) %}
    {% set indexes = [] %}
    {% for column in columns if target.type == 'postgres' %}
        {% do indexes.append({'columns': column.split('+')}) %}
    {% endfor %}
    {{ return(indexes) }}
{% endmacro %}
