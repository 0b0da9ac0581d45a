"""`export --dbt`: the stored model as a dbt package, from the same files and the same list of steps."""
