-- The values of a JSON array or of JSON Lines, unparsed so that no type is guessed.
-- A bare list is a basket.
select if(json_type(json) = 'ARRAY', json_object('items', json), json) as json
from read_json_objects(
    {{ path }}, format = {{ shape }}, compression = {{ compression }}, hive_partitioning = false
)
