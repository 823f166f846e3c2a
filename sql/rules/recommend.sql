-- For each basket, the items that its rules point to and that it lacks, each with its best rule.
with rules as materialized (
    select * from {{ rules }}
    where len(consequent) = 1
),

antecedents as materialized (
    select
        antecedent,
        row_number() over () as id
    from (select distinct antecedent from rules)
),

members as (
    select
        id,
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
        members.id,
        members.antecedent,
        arg_min(members.item, coalesce(popularity.baskets, 0)) as item
    from members
    left join popularity on members.item = popularity.item
    group by members.id, members.antecedent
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
        anchors.id
    from lines
    inner join baskets on lines.tid = baskets.tid
    inner join anchors on lines.item = anchors.item
    -- list_has_all builds a set for each row, so the two ends of an antecedent are tried first.
    where
        case
            when not list_contains(baskets.items, anchors.antecedent[1]) then false
            when not list_contains(baskets.items, anchors.antecedent[-1]) then false
            when len(anchors.antecedent) <= 2 then true
            else list_has_all(baskets.items, anchors.antecedent)
        end
),

ranked_rules as materialized (
    select
        *,
        consequent[1] as item,
        row_number() over (order by {{ ordering }}) as place
    from rules
),

conclusions as materialized (
    select
        antecedents.id,
        ranked_rules.item,
        ranked_rules.place
    from ranked_rules
    inner join antecedents on ranked_rules.antecedent = antecedents.antecedent
),

offers as (
    select
        matches.tid,
        conclusions.item,
        min(conclusions.place) as place
    from matches
    inner join conclusions on matches.id = conclusions.id
    group by matches.tid, conclusions.item
),

best as (
    select
        offers.tid,
        offers.place
    from offers
    anti join lines on offers.tid = lines.tid and offers.item = lines.item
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
