-- The count of any itemsets on any lines: the bits that the covers of their items share.
-- `members` has a row (id, length, item) for each item. An itemset in no basket may get no row.
with members as materialized (
    select * from {{ members }}
),

lines as materialized (
    select * from {{ lines }}
),

numbered as (
    select
        tid,
        row_number() over () - 1 as basket
    from (select distinct tid from lines)
),

covers as (
    select
        lines.item,
        numbered.basket // {{ bits }} as block,
        bitstring_agg((numbered.basket % {{ bits }})::integer, 0, {{ bits }} - 1) as cover
    from lines
    inner join numbered on lines.tid = numbered.tid
    group by all
),

blocks as (
    select
        members.id,
        bit_count(bit_and(covers.cover)) as count
    from members
    inner join covers on members.item = covers.item
    group by members.id, members.length, covers.block
    having count(*) = members.length
)

select
    id,
    sum(count)::bigint as count
from blocks
group by id
