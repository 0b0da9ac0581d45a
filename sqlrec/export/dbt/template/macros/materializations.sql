{# A project's own +materialized overrides a package's, even that in a model's config(). But a step must be a table,
   or later steps would repeat its work, and `predictions` must be a view, or it would fill the disk. So where dbt is
   told to make something else, it makes it with no rows, and a hook puts the right kind of relation in its place. #}

{% macro is_overridden(kind) %}
    {{ return(execute and model.config.materialized != kind) }}
{% endmacro %}

{% macro no_rows() -%}
    limit 0 /* a hook makes this relation again */
{%- endmacro %}

{# Ends each model's query. #}
{% macro only_as(kind) -%}
    {%- if sqlrec.is_overridden(kind) and model.config.materialized == 'ephemeral' -%}
        {%- do exceptions.raise_compiler_error(
            "sqlrec's models cannot be ephemeral. In dbt_project.yml, put this under models: sqlrec: {+materialized: table}"
        ) -%}
    {%- endif -%}
    {{ sqlrec.no_rows() if sqlrec.is_overridden(kind) }}
{%- endmacro %}

{% macro whole_query() -%}
    {{ model.compiled_code | replace(sqlrec.no_rows(), '') }}
{%- endmacro %}

{% macro remake_as(kind, indexes=[]) %}
    {% set made = model.config.materialized if model.config.materialized in ('view', 'materialized_view') else 'table' %}
    {% do adapter.drop_relation(this.incorporate(type=made)) %}
    {% do run_query("create " ~ kind ~ " " ~ this ~ " as\n" ~ sqlrec.whole_query()) %}
    {% for index in sqlrec.indexes_on(indexes) %}
        {% do run_query("create index on " ~ this ~ " (" ~ index.columns | join(', ') ~ ")") %}
    {% endfor %}
    {% do apply_grants(this, config.get('grants'), should_revoke=false) %}
{% endmacro %}

{# It runs after dbt's commit, since until then dbt goes on treating the relation as a table. #}
{% macro finish_view() %}
    {% if sqlrec.is_overridden('view') %}
        {% call statement('begin', auto_begin=true) %} select 1 {% endcall %}
        {% do sqlrec.remake_as('view') %}
        {% do adapter.commit() %}
    {% endif %}
{% endmacro %}
