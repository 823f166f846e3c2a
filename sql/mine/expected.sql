-- Itemsets, with their number for the planner, which would guess a handful and build its hash
-- table on them. DuckDB has no hints, but it cannot tell that the second branch is empty.
select * from {{ rows }}
union all by name
(
    select
        range::integer as node,
        range::integer as length
    from range({{ size }})
    limit (select 0)  -- noqa: AM09
)
