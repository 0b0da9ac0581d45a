-- `targets` for answers: the ratings of whoever is asking, as the model last saw them.
select asker_keys.asker as owner, vectors.subject, vectors.feature, vectors.x, vectors.taste
from asker_keys
join vectors on vectors.subject = asker_keys.user_key
