-- `targets` for answers: the ratings of whoever is asking, as the model last saw them.
select askers.asker as owner, vectors.subject, vectors.feature, vectors.x, vectors.taste
from askers
join vectors on vectors.subject = askers.user_key
