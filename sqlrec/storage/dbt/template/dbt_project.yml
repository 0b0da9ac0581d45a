name: sqlrec
config-version: 2
require-dbt-version: ">=1.8.0"

models:
  sqlrec:
    +schema: sqlrec
    +materialized: view
    fitted: &tables
      +materialized: table
      +pre-hook: "{{ sqlrec.before_table() }}"
      +post-hook: "{{ sqlrec.after_table() }}"
    steps: *tables
    top_recommendations: *tables
