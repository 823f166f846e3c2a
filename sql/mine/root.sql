-- The empty itemset, where unfolding starts. Places not yet filled hold a code above all others.
select
    {% for place in places %}
        {{ blank }} as item{{ place }},
    {% endfor %}
    0 as node,
    0 as place,
    0 as length,
    false as is_full,
    0::bigint as count,
    0::uhugeint as key
