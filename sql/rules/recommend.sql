-- For each basket, the items that its rules point to and that it lacks, each with its best rule.
with rules as materialized (
    select * from {{ rules }}
    where len(consequent) = 1
),

antecedents as (
    select distinct antecedent from rules
),

members as (
    select
        antecedent,
        unnest(antecedent) as item
    from antecedents
),

asked as (
    select
        tid,
        item::varchar collate "binary" as item
    from {{ lines }}
),

lines as materialized (
    select
        asked.tid,
        known.item
    from asked
    inner join ({{ known }}) as known on asked.item = known.item::varchar
),

popularity as (
    select
        item,
        count(*) as baskets
    from lines
    group by item
),

-- An antecedent is tried only on the baskets that hold its rarest item.
anchors as (
    select
        members.antecedent,
        arg_min(members.item, coalesce(popularity.baskets, 0)) as item
    from members
    left join popularity on members.item = popularity.item
    group by members.antecedent
),

baskets as (
    select
        tid,
        list(item) as items
    from lines
    group by tid
),

matches as (
    select
        lines.tid,
        baskets.items,
        anchors.antecedent
    from lines
    inner join baskets on lines.tid = baskets.tid
    inner join anchors on lines.item = anchors.item
    where len(anchors.antecedent) = 1 or list_has_all(baskets.items, anchors.antecedent)
),

ranked_rules as materialized (
    select
        *,
        consequent[1] as item,
        row_number() over (order by {{ ordering }}) as place
    from rules
),

best as (
    select
        matches.tid,
        min(ranked_rules.place) as place
    from matches
    inner join ranked_rules on matches.antecedent = ranked_rules.antecedent
    where not list_contains(matches.items, ranked_rules.item)
    group by matches.tid, ranked_rules.item
),

suggestions as (
    select
        *,
        row_number() over (partition by tid order by place asc) as rank
    from best
)

select
    suggestions.tid,
    suggestions.rank,
    ranked_rules.item,
    ranked_rules.antecedent as because,
    ranked_rules.count,
    ranked_rules.confidence,
    ranked_rules.lift
    {% if measure %}, ranked_rules.{{ measure }}{% endif %}

from suggestions
inner join ranked_rules on suggestions.place = ranked_rules.place
where suggestions.rank <= {{ top }}
order by suggestions.tid asc, suggestions.rank asc
