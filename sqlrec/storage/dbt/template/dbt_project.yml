name: sqlrec
config-version: 2
require-dbt-version: ">=1.8.0"

# Each model says in its own file whether it is a table or a view. A project's +materialized would override it here.
models:
  sqlrec:
    +schema: sqlrec
    fitted: &tables
      +pre-hook: "{{ sqlrec.before_table() }}"
      +post-hook: "{{ sqlrec.after_table() }}"
    steps: *tables
    top_recommendations: *tables
