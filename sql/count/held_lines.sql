-- The lines whose item is in some itemset that is asked about.
select
    lines.tid,
    lines.item
from {{ lines }} as lines
semi join {{ members }} as members on lines.item = members.item
