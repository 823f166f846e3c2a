-- The values of a JSON array or of JSON Lines, unparsed so that no type is guessed.
select json
from read_json_objects(
    {{ path }}, format = 'auto', compression = {{ compression }}, hive_partitioning = false
)
