{# A query for the `data_sizes` of the last build, if there was one. A ref() would make a cycle. #}
{% macro last_sizes(otherwise) -%}
    {%- set name = this.identifier | replace('checked_data', 'data_sizes') -%}
    {%- set built = adapter.get_relation(this.database, this.schema, name) if execute else none -%}
    {{ "select * from " ~ built if built else otherwise }}
{%- endmacro %}
