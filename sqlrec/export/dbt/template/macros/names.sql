{# A project may ignore this package's schema, as generate_schema_name_for_env does. The models then land beside the
   project's own tables, and take a prefix so that they replace none of them. dbt calls this for this package alone. #}
{% macro generate_alias_name(custom_alias_name=none, node=none) -%}
    {%- set has_own_schema = 'sqlrec' in node.schema | replace(target.schema, '') -%}
    {{- '' if has_own_schema else 'sqlrec__' }}{{ custom_alias_name or node.name -}}
{%- endmacro %}
