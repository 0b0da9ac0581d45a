-- One row per item that has a score, where those are few. The rules are then looked up for them alone.
-- input: item_scores
-- supplies: scored_items when $for_one and ($reranks or not $goes_deep)
select item_key from item_scores
