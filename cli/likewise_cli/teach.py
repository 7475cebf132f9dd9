"""`likewise teach`: examples in, and a file of intents out."""

import json
from dataclasses import replace
from pathlib import Path

from likewise import Client
from likewise_cli.columns import Column
from likewise_cli.console import warn
from likewise_cli.examples import read_columns
from likewise_cli.files import Files, write_bytes
from likewise_cli.uploading import upload
from likewise_common.errors import InvalidError, quoted


def run(files: Files, query: str | None, name: str | None, output: Path, client: Client) -> None:
    """The file has one intent's export, or a list of them if the examples make several columns."""
    wanted = {example.document for example in files.example_files}
    collection = upload(client, replace(files, documents={n: p for n, p in files.documents.items() if n in wanted}))
    taught = read_columns(collection, files.example_files)
    names = ", ".join(map(quoted, taught))
    if len(taught) > 1 and (query or name):
        raise InvalidError(f"The examples teach several intents: {names}. --query and --name are for a single one.")
    exports = []
    for column in (Column.taught(name or own, examples, query) for own, examples in taught.items()):
        with column.intent(collection) as id_:
            export = client.export_intent(collection.id, id_)
        exports.append({"name": column.name} | export.model_dump(exclude_unset=True))
    text = json.dumps(exports if len(exports) > 1 else exports[0], indent=2, ensure_ascii=False)
    write_bytes(output, f"{text}\n".encode())
    warn(
        f"Saved {quoted(name) if name else names} in {output}. It holds the full text of the example documents, "
        "so share it only with those who may read them.",
        "note",
    )
    collection.delete_older_ones()
