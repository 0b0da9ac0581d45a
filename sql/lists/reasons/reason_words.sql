-- The words that several rankers' reasons share. They can go into an email.

-- Whether so many users are enough for "often", "popular" or "trending".
create macro are_many(users) as (users >= 3);

create macro own_item_words(verb, title) as case
    when verb = 'chosen' then 'You have shown interest in ' || title
    else 'You have ' || verb || ' ' || title || ' before'
end;

create macro shared_words(is_common, verb, title) as case
    when is_common then 'Popular with people who have ' || verb || ' ' || title
    else 'Based on your interest in ' || title
end;
