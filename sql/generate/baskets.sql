-- Each basket's length. A stride through the quantiles meets each equally often, so the mean holds.
select
    (numbers.basket + 1)::integer as tid,
    quantiles.length::integer as length
from range({{ baskets }}) as numbers (basket)
inner join {{ quantiles }} as quantiles
    on
        (numbers.basket * {{ stride }} + {{ start }}) % {{ baskets }} * {{ steps }} // {{ baskets }}
        = quantiles.step
