-- Each item and category with every category above it. UNION stops at a loop.
with recursive ancestors as (
    select
        child,
        parent as ancestor
    from {{ parents }}
    union
    select
        ancestors.child,
        parents.parent as ancestor
    from ancestors
    inner join {{ parents }} as parents on ancestors.ancestor = parents.child
)

select * from ancestors
