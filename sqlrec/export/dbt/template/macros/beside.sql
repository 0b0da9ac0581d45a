{# Names for the functions. They hold no database's name, which changes when a DuckDB file is renamed or attached. #}

{% macro beside(name) -%}
    {{ ref('sqlrec', name).include(database=false) }}
{%- endmacro %}

{# With the prefix that the model `functions` has, if any. #}
{% macro function_named(name) -%}
    {{ this.incorporate(path={'identifier': this.identifier | replace('functions', name)}).include(database=false) }}
{%- endmacro %}
