-- A matrix of floats from NumPy, with its columns named and typed.
select
    c0 as rate,
    nullif(c1, 'nan'::double) as min_support,
    c2::bigint as min_count,
    c3::integer as length,
    c4::bigint as count,
    c5 as expected_count,
    c6 as probability,
    nullif(c7, 'nan'::double) as max_rate
from {{ arrays }}
