-- What has changed for a predictor, and for the ranker of events beside it.
-- supplies: changed_rows otherwise
select user_id, ratings from changed_ratings
union all
select user_id, ratings from changed_histories
