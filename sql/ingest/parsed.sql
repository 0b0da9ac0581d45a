-- One row per cell row, with its values beside their texts. What cannot be read is NULL.
select
    trimmed.line,
    trimmed.user_id,
    trimmed.item_id,
    trimmed.rating_text,
    rating_values.rating,
    rating_values.in_doubt,
    rating_values.is_missing,
    trimmed.time_text,
    time_values.day_first,
    time_values.month_first
from trimmed
join rating_values on rating_values.rating_text = trimmed.rating_text
left join time_values on time_values.time_text = trimmed.time_text
