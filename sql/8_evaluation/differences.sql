-- One row per user: by how much their total of one measure exceeds the best method's, and over how many cases.
select
    marks.user_id,
    sum(case :measure
        when 'mae' then marks.absolute_error - best.absolute_error
        when 'rmse' then marks.squared_error - best.squared_error
        when 'ndcg' then marks.ndcg - best.ndcg
    end) as total,
    sum(case :measure when 'ndcg' then 1 else marks.pairs end) as cases
from marks
join best_marks as best on best.split = marks.split and best.user_id = marks.user_id
where :measure <> 'ndcg' or marks.ndcg is not null
group by marks.user_id
