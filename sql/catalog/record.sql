-- Note one stored thing. The time is UTC.
insert into {{ entries }} (name, kind, source, parameters, baskets, seconds, created, objects)
select
    {{ entry.name }} as name,
    {{ entry.kind }} as kind,
    {{ entry.source }} as source,
    {{ parameters }} as parameters,
    {{ entry.baskets }} as baskets,
    {{ seconds }} as seconds,
    make_timestamp({{ microseconds }}) as created,
    {{ objects }} as objects
