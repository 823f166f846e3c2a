-- The lines that a plan leaves.
select lines.*
from {{ lines }} as lines
anti join {{ plan }} as plan on lines.tid = plan.tid and lines.item = plan.item
