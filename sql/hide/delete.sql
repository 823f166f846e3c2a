-- Apply a plan: every row of each of its lines goes, whatever its other columns hold.
delete from {{ target }}
where exists ({{ is_planned }})  -- noqa: LT01,LT06
