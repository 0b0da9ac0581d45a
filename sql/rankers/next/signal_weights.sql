-- One row per kind of link: its fitted weight, and its typical size, under each weighting of the history.
select *
from (values
    (1, 'together',
        $together_last_weight, $together_last_scale,
        $together_recent_weight, $together_recent_scale,
        $together_all_weight, $together_all_scale),
    (2, 'follows',
        $follows_last_weight, $follows_last_scale,
        $follows_recent_weight, $follows_recent_scale,
        $follows_all_weight, $follows_all_scale),
    (3, 'near',
        $near_last_weight, $near_last_scale,
        $near_recent_weight, $near_recent_scale,
        $near_all_weight, $near_all_scale),
    (4, 'walk',
        $walk_last_weight, $walk_last_scale,
        $walk_recent_weight, $walk_recent_scale,
        $walk_all_weight, $walk_all_scale),
    (5, 'alike',
        $alike_last_weight, $alike_last_scale,
        $alike_recent_weight, $alike_recent_scale,
        $alike_all_weight, $alike_all_scale),
    (6, 'again',
        $again_last_weight, $again_last_scale,
        $again_recent_weight, $again_recent_scale,
        $again_all_weight, $again_all_scale)
) as fitted (link, signal, last_weight, last_scale, recent_weight, recent_scale, all_weight, all_scale)
