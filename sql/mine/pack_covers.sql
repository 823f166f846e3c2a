-- An itemset's cover has a bit for each of its baskets: 64 to a word, a block of words to a row.
with words as (
    select
        id,
        basket >> 6 as word,
        bit_or(1::ubigint << (basket & 63)::ubigint) as bits
    from ({{ occurrences }})
    group by id, basket >> 6
),

blocks as (
    select
        id,
        word // {{ width }} as block,
        {% for slot in slots %}
            max(if(word % {{ width }} = {{ slot }}, bits, 0::ubigint)) as w{{ slot }},
        {% endfor %}
    from words
    group by id, word // {{ width }}
)

select
    nodes.head_id,
    nodes.last_item,
    nodes.count,
    blocks.*
from blocks
inner join {{ level }} as nodes on blocks.id = nodes.id
