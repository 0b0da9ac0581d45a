-- A user is a mixture of $width classes, and each class has its own chances of giving an item each level of rating.

-- Classes start in a row from harsh (-1) to generous (1), which gives EM something to tell them apart by.
create macro leaning(class, classes) as (cast(2 * class - 1 - classes as double) / classes);

-- In proportion to a level's first chance, under that leaning.
create macro first_odds(rating, tilt) as exp((tilt) * least(greatest((rating - $mean) / $unit, -3), 3));
