-- Things that are bought together. Neighbouring patterns share items; low items are popular (Zipf).
with patterns as (
    select
        pattern,
        md5_number_lower(concat_ws('|', {{ seed }}, 'pattern', pattern)) as dice
    from range({{ patterns }}) as numbers (pattern)
),

places as (
    select
        pattern,
        ({{ least_kept }} + (dice >> 32) % {{ kept_range }})::integer as percent_kept,
        unnest(range(1 + bit_count(dice % {{ size_faces }}))) as place
    from patterns
),

draws as (
    select
        pattern,
        percent_kept,
        pattern + md5_number_lower(concat_ws('|', {{ seed }}, 'lend', pattern, place)) % 2 as donor,
        md5_number_lower(concat_ws('|', {{ seed }}, 'item', donor, place)) * pow(2, -64) as share
    from places
)

select distinct
    pattern,
    percent_kept,
    least(
        floor({{ head }} * (pow({{ zipf_base }}, share) - 1))::integer + 1, {{ items }}
    ) as item
from draws
