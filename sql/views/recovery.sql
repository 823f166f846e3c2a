-- Each itemset's true count, estimated from its length and its observed count.
select
    listing.items,
    listing.length,
    listing.count,
    estimates.estimate,
    estimates.low,
    estimates.high,
    estimates.estimate / {{ true_baskets }} as estimated_support
from {{ listing }} as listing
inner join {{ estimates }} as estimates
    on listing.length = estimates.length and listing.count = estimates.count
