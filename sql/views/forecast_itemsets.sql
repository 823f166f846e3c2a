-- What noise will do to each itemset. That depends on its length and count alone.
select
    odds.rate,
    odds.min_support,
    odds.min_count,
    listing.items,
    listing.length,
    listing.count,
    odds.expected_count,
    odds.probability,
    odds.max_rate
from {{ listing }} as listing
inner join {{ odds }} as odds on listing.length = odds.length and listing.count = odds.count
