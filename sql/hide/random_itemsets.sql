-- Frequent itemsets of two or more items, in an order drawn from a seed. A longer draw extends it.
select items::varchar[] as items
from {{ listing }}
where length > 1 and count >= {{ min_count }}
order by md5_number_lower(concat_ws('|', {{ seed }}, to_json(items::varchar[]))) asc, key asc
limit {{ limit }}
