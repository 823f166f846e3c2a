-- Each line is lost with the same probability. A higher rate loses the same lines and more.
select
    tid,
    item
from {{ coins }}
where coin >= {{ cut }}::ubigint
