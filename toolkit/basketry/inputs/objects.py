"""From JSON, an array of objects or an object a line, to a table of text cells."""

from basketry.engine.errors import DatabaseError, InputError
from basketry.engine.session import Engine
from basketry.engine.templates import Sql, identifier, quote, render
from basketry.inputs.cells import Cells, needed_columns, trimmed
from basketry.inputs.columns import pair_columns
from basketry.inputs.reading import Reading
from basketry.inputs.text import RawFile, stream


def read_objects(engine: Engine, file: RawFile, reading: Reading) -> Cells:
    objects = stream(engine, _objects_query(file))
    if objects is None:
        copy = RawFile.temporary(engine, [file.decode()[0]])
        try:
            objects = engine.scratch("objects", _objects_query(copy))
        except DatabaseError as error:
            reason = str(error).replace(str(copy.path), file.name)
            raise InputError(f"{file.name} is not valid JSON: {reason}") from error
    keys = [key for (key,) in engine.rows(render("load/json_keys", objects=objects))]
    if len(keys) < 2:
        raise InputError(
            f"{file.name} does not hold objects with a tid and an item field. Write each line "
            'as {"tid": 1, "item": "milk"}.'
        )
    item = pair_columns(keys, reading)[1]
    nested = f"json_type(json, {_pointer(item)}) in ('ARRAY', 'OBJECT')"
    if engine.value(f"select count(*) from {objects} where {nested}"):
        raise InputError(
            f"The field {item!r} of {file.name} holds lists or objects, not one item each. "
            "Write an object for each line, or choose another field with --item."
        )
    cells = ", ".join(
        f"{trimmed(f'json_extract_string(json, {_pointer(key)})')} as {identifier(key)}"
        for key in needed_columns(keys, reading)
    )
    table = engine.scratch("cells", f"select {cells} from {objects}")
    engine.discard(objects)
    return Cells(table, keys, "JSON")


def _objects_query(file: RawFile) -> Sql:
    compression = "gzip" if file.compression == "gzip" else "uncompressed"
    return render("load/json_objects", path=file.pattern, compression=compression)


def _pointer(key: str) -> Sql:
    return quote("/" + key.replace("~", "~0").replace("/", "~1"))
