-- The money of a whole line: its own amount, or else its unit price times its quantity. That of a return is negative.
create macro line_amount(amount, price, quantity) as case
    when quantity < 0 then 0 - abs(coalesce(amount, round(price * quantity * 1e8) / 1e8))
    else coalesce(amount, case when quantity <> 1 then round(price * quantity * 1e8) / 1e8 else price end)
end;
