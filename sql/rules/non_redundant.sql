-- The rules that are more confident than every rule with the same consequent and a part of the
-- antecedent. Most fall to a rule with one item less, which a join finds. Of the rest, a redundant
-- one falls to another of the rest.
with rules as materialized (
    select
        *,
        row_number() over () as rule_id
    from {{ rules }}
),

members as (
    select
        *,
        unnest(range(1, len(antecedent) + 1)) as place
    from rules
    where len(antecedent) > 1
),

beaten as (
    select members.rule_id
    from members
    inner join rules as simpler
        on
            members.consequent = simpler.consequent
            and members.antecedent[:members.place - 1] || members.antecedent[members.place + 1:]
            = simpler.antecedent
            {% if group_column %}
                and members.{{ group_column }} = simpler.{{ group_column }}
            {% endif %}
    where simpler.count * members.antecedent_count >= members.count * simpler.antecedent_count
),

rest as materialized (
    select rules.*
    from rules
    anti join beaten on rules.rule_id = beaten.rule_id
),

beaten_from_afar as (
    select members.rule_id
    from members
    semi join rest on members.rule_id = rest.rule_id
    inner join rest as simpler
        on
            members.consequent = simpler.consequent
            and members.antecedent[members.place] = simpler.antecedent[1]
            {% if group_column %}
                and members.{{ group_column }} = simpler.{{ group_column }}
            {% endif %}
    where
        len(simpler.antecedent) < len(members.antecedent)
        and simpler.count * members.antecedent_count >= members.count * simpler.antecedent_count
        and list_has_all(members.antecedent, simpler.antecedent)
),

kept as (
    select rest.*
    from rest
    anti join beaten_from_afar on rest.rule_id = beaten_from_afar.rule_id
)

select * exclude (rule_id) from kept
