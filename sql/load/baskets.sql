-- Each row's items as a list, and a cell of it that cannot be read.
with basket_rows as (
    select
        {{ tid }} as tid,
        {{ number }} as place,
        {{ cells }} as cells
    from {{ rows }}
)

select
    tid,
    place,
    list_filter({{ items }}, lambda item: item is not null) as items,
    {{ misfit }} as misfit
from basket_rows
