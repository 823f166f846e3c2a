-- Two items that differ only in letter case, in spacing or in how their accents are encoded.
with items as (
    select distinct item from {{ lines }}
)

select
    min(item::varchar) as first_spelling,
    max(item::varchar) as last_spelling
from items
group by regexp_replace(lower(nfc_normalize(item::varchar)), '[\s\pZ]+', ' ', 'g')
having count(*) > 1
order by first_spelling
limit 1
