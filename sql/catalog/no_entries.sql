-- The catalog's own table, with no rows yet.
select
    null::varchar as name,
    null::varchar as kind,
    null::varchar as source,
    null::varchar as parameters,
    null::bigint as baskets,
    null::double as seconds,
    null::timestamp as created,
    null::varchar as objects
where false
