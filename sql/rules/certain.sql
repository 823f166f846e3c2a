-- Rules that are known to exist: perfect extensions follow from the rest with confidence 1.
select coalesce(sum(3::double ** len(optional) - 2::double ** len(optional)), 0)::hugeint
from {{ nodes }}
