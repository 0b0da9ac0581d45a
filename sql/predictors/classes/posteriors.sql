-- One row per rating: the E step. Its chance under the model, and how likely each class is to have given it.
-- input: mixtures, chances
select user_key, item_key, level, chance, each_k(joint_k / chance as posterior_k)
from (
    select
        rated.user_key,
        rated.item_key,
        rated.level,
        once(sum_k(share_k * chance_k)) as chance,
        each_k(share_k * chance_k as joint_k)
    from class_ratings as rated
    join mixtures on mixtures.user_key = rated.user_key
    join chances on chances.item_key = rated.item_key and chances.level = rated.level
) as joint
