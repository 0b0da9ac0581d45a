-- The blend, which `blend_terms`, `blend_pooled` and `blend_contributions` each apply at their own grain.

-- A weighted mean that is shrunk towards 0. Weights are in units of the term's regulariser.
create macro shrunk_mean(weighted_sum, weights) as (weighted_sum / (weights + 1));

-- The terms, mixed by the weights that the held-out ratings chose.
create macro blended(rated_alike, same_raters, ease, peers, factors) as (
    $rated_alike_weight * rated_alike + $same_raters_weight * same_raters + $ease_weight * ease + $peers_weight * peers
        + $factors_weight * factors
);

-- A similar user's weight. The items' weights are in `item_weights`.
create macro peer_weight(similarity) as (similarity * similarity / $user_regulariser);

-- Whether a rating is in the tenth that the trial model does not see.
create macro is_held_out(user_id, item_id) as (draw(concat('held out:', user_id, ':', item_id)) < $tenth);
