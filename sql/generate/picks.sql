-- One list of corrupted copies of the patterns. A product of two dice gives exponential weights.
with dice as (
    select
        pick,
        md5_number_lower(concat_ws('|', {{ seed }}, 'pick', pick)) as dice
    from range({{ picks }}) as numbers (pick)
),

chosen as (
    select
        pick,
        ((dice % 65536) * ((dice >> 16) % 65536) * {{ patterns }}) >> 32 as pattern
    from dice
),

copies as (
    select
        chosen.pick,
        list(members.item order by members.item asc) filter (
            where
            md5_number_lower(concat_ws('|', {{ seed }}, 'keep', chosen.pick, members.item)) % 100
            < members.percent_kept
        ) as items
    from chosen
    inner join {{ members }} as members on chosen.pattern = members.pattern
    group by chosen.pick
)

select list(coalesce(items, []) order by pick asc) as picks
from copies
