"""Running statements on one connection: jobs, scratch tables, transactions and remarks."""

import logging
import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import count
from typing import Any, TypeVar

import duckdb

from basketry.engine.connection import Database, connect, failure
from basketry.engine.errors import DatabaseError, LimitError, UsageError
from basketry.engine.resources import DEFAULTS, Resources, parse_size
from basketry.engine.templates import Sql, Table, render

log = logging.getLogger("basketry")

Row = tuple[Any, ...]
Fetched = TypeVar("Fetched")
Trace = Callable[[str], None]
Progress = Callable[[str, float | None], None]

# How often a running statement is checked on: sooner is a smoother bar, later is less waking.
POLL_SECONDS = 0.1
MUST_ROLL_BACK = "Your open transaction cannot go on: roll it back."


class Engine:
    """One connection, owned or borrowed. Work happens inside `job()`."""

    def __init__(
        self,
        database: Database,
        trace: Trace | None = None,
        progress: Progress | None = None,
        resources: Resources = DEFAULTS,
    ) -> None:
        if isinstance(database, duckdb.DuckDBPyConnection):
            if resources != DEFAULTS:
                raise UsageError(
                    "A borrowed connection keeps its own limits. Leave out memory_limit, threads "
                    "and spill_dir, and SET memory_limit, threads or temp_directory on it."
                )
            self.connection, self.borrowed = database, True
        else:
            settings = resources.settings(in_memory=str(database or ":memory:") == ":memory:")
            settings += [
                f"set enable_progress_bar = {progress is not None}",
                "set enable_progress_bar_print = false",
            ]
            self.connection, self.borrowed = connect(database, settings), False
        self.remarks: list[str] = []
        self._trace, self._progress = trace, progress
        self._stage = self._topic = ""
        self._started = time.perf_counter()
        self._worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="basketry")
        self._prefix, self._serial = f"basketry_{secrets.token_hex(3)}", count(1)
        self._scratch: set[Table] = set()
        self._cleanup: ExitStack | None = None
        self._writing = self._quiet = False
        self._remembered: dict[str, Any] = {}

    def close(self) -> None:
        self._worker.shutdown()
        if not self.borrowed:
            self.connection.close()

    def rows(self, statement: str) -> list[Row]:
        return self._execute(statement, lambda result: result.fetchall())

    def row(self, statement: str) -> Row:
        return self.rows(statement)[0]

    def value(self, statement: str) -> Any:
        return self.rows(statement)[0][0]

    def arrays(self, statement: str) -> dict[str, Any]:
        """A query's columns as NumPy arrays."""
        return self._execute(statement, lambda result: dict(result.fetchnumpy()))

    def run(self, statement: str) -> None:
        self.rows(statement)

    def relation(self, query: str) -> duckdb.DuckDBPyRelation:
        """A lazy query. It outlives the job, so it must not read scratch tables."""
        if self._trace:
            self._trace(query)
        try:
            return self.connection.sql(query)
        except duckdb.Error as error:
            raise failure(error, query) from error

    def keep(self, query: str) -> duckdb.DuckDBPyRelation:
        """A query's rows in Python's memory, where they outlive the job's scratch tables."""
        return self.relation(query).materialize()

    def columns(self, query: str) -> dict[str, str]:
        """The names and types of a query's columns."""
        return {name: kind for name, kind, *_ in self.rows(f"describe {query}")}

    def step(self, template: str, /, **values: object) -> Table:
        """Run the query in a template, and keep its rows in a scratch table."""
        return self.scratch(template.rpartition("/")[2], render(template, **values))

    def scratch(self, label: str, query: str) -> Table:
        """A temporary table of a query's rows. It lasts until `discard` or the end of the job."""
        name = self._scratch_name(label)
        self._scratch.add(Table("temp", "main", name))
        rows = self.value(f"create temporary table {name} as\n{query}")
        return Table("temp", "main", name, rows)

    def gather(self, label: str, queries: Iterable[str]) -> Table:
        """A scratch table of several queries' rows. Each has the memory to itself as it runs."""
        each = iter(queries)
        table = self.scratch(label, next(each))
        added = sum(self.value(f"insert into {table}\n{query}") for query in each)
        return replace(table, rows=table.rows + added)

    def discard(self, *tables: Table) -> None:
        """Drop scratch tables early, to free their memory. Other tables are left alone."""
        ours = self._scratch & {Table(each.database, each.schema, each.name) for each in tables}
        if ours:
            self.run(";\n".join(f"drop table if exists {table}" for table in ours))
            self._scratch -= ours

    @contextmanager
    def scratch_scope(self, topic: str = "", keep: bool = False) -> Iterator[None]:
        """Drop the scratch tables that a block makes: at its end, or with `keep` only if it goes
        past a limit. `topic` heads its stages.
        """
        before, outer = set(self._scratch), self._topic
        self._topic = topic or outer
        try:
            yield
        except LimitError:
            self.discard(*self._scratch - before)
            raise
        finally:
            self._topic = outer
        if not keep:
            self.discard(*self._scratch - before)

    def register(self, frame: object) -> Sql:
        """A name for a DataFrame, a relation or a dict of arrays, until the end of the job."""
        name = self._scratch_name("frame")
        self.connection.register(name, frame)
        self.on_exit(lambda: self.connection.unregister(name))
        return Sql(f"temp.main.{name}")

    def remembered(self, key: str, look_up: Callable[[], Fetched]) -> Fetched:
        """Look something up once in a job, or again after `forget`."""
        if self._cleanup is None:
            return look_up()
        if key not in self._remembered:
            self._remembered[key] = look_up()
        found: Fetched = self._remembered[key]
        return found

    def forget(self, *keys: str) -> None:
        for key in keys:
            self._remembered.pop(key, None)

    def on_exit(self, undo: Callable[[], object]) -> None:
        """Call `undo` when the job ends, however it ends."""
        assert self._cleanup is not None, "not inside a job"

        def quietly() -> None:
            # In an aborted transaction nothing runs, and the caller's rollback tidies up.
            with suppress(duckdb.Error, DatabaseError):
                undo()

        self._cleanup.callback(quietly)

    @contextmanager
    def job(self) -> Iterator[None]:
        """One command. Its scratch objects end with it. A job inside a job joins it."""
        if self._cleanup is not None:
            yield
            return
        self.remarks, self._started = [], time.perf_counter()
        joined = False
        try:
            with ExitStack() as self._cleanup:
                joined = self.in_callers_transaction()
                self.on_exit(lambda: self.discard(*self._scratch))
                yield
        except BaseException as error:
            if joined and self._is_aborted():
                _tell_to_roll_back(error)
            raise
        finally:
            self._cleanup = None
            self._scratch.clear()
            self._remembered.clear()
            self.stage("")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. An open transaction is joined, and left for its owner to commit."""
        if self._writing:
            yield
            return
        joined = self.in_callers_transaction()
        self._writing = True
        try:
            if not joined:
                self.run("begin")
            yield
            if not joined:
                self.run("commit")
        except BaseException as error:
            if joined:
                _tell_to_roll_back(error)
            else:
                with suppress(duckdb.TransactionException):
                    self.connection.rollback()
            raise
        finally:
            self._writing = False

    def in_callers_transaction(self) -> bool:
        ask = "select txid_current()"
        return not self._writing and self.remembered(
            ask, lambda: self.value(ask) == self.value(ask)
        )

    @property
    def memory_limit(self) -> int:
        """The connection's own, in bytes."""
        ask = "select current_setting('memory_limit')"
        return parse_size(self.remembered(ask, lambda: self.value(ask)))

    @property
    def seconds(self) -> float:
        """The time that this job has taken so far."""
        return time.perf_counter() - self._started

    def stage(self, description: str, share_done: float | None = None) -> None:
        """Say what is being worked on. An empty description ends the progress display."""
        self._stage = ": ".join(filter(None, [self._topic, description]))
        if self._progress:
            self._progress(self._stage, share_done)

    def remark(self, text: str, level: int = logging.INFO) -> None:
        """Tell the user something beside the result."""
        if self._quiet:
            return
        self.remarks.append(text)
        log.log(level, "%s", text)

    @contextmanager
    def quiet(self) -> Iterator[None]:
        """For work on our own files, which the user has no need to hear of."""
        before, self._quiet = self._quiet, True
        try:
            yield
        finally:
            self._quiet = before

    def warn(self, text: str) -> None:
        """A remark that Python shows even where logging is not set up."""
        self.remark(text, logging.WARNING)

    def _scratch_name(self, label: str) -> str:
        return f"{self._prefix}_{next(self._serial)}_{label}"

    def _is_aborted(self) -> bool:
        try:
            self.connection.execute("select 1").fetchall()
        except duckdb.Error:
            return True
        return False

    def _execute(
        self, statement: str, fetch: Callable[[duckdb.DuckDBPyConnection], Fetched]
    ) -> Fetched:
        if self._trace:
            self._trace(statement)
        try:
            # A large join ignores Ctrl-C on its own thread, but obeys interrupt() from another.
            running = self._worker.submit(lambda: fetch(self.connection.execute(statement)))
            while wait([running], POLL_SECONDS).not_done:
                if self._progress and self._stage:
                    percent = self.connection.query_progress()
                    self._progress(self._stage, percent / 100 if percent > 0 else None)
            return running.result()
        except duckdb.Error as error:
            raise failure(error, statement) from error
        except BaseException:
            self._stop_worker()
            raise

    def _stop_worker(self) -> None:
        """Ctrl-C can land inside submit(), so this waits for whatever the worker has taken."""
        idle = self._worker.submit(lambda: None)
        while not idle.done():
            with suppress(KeyboardInterrupt):
                self.connection.interrupt()
                wait([idle], POLL_SECONDS)


def _tell_to_roll_back(error: BaseException) -> None:
    if not isinstance(error, Exception):
        error.add_note(MUST_ROLL_BACK)
    elif MUST_ROLL_BACK not in str(error):
        error.args = (f"{error} {MUST_ROLL_BACK}",)
