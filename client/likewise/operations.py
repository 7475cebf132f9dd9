"""A method for each of the API's operations. `make stubs` writes this file from the gateway's routes."""

from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from typing import Any

from likewise import types
from likewise.calls import UNSET, Call, File, Unset
from likewise.transport import AsyncTransport, Transport


class Operations(Transport):
    def summarize_text(
        self,
        *,
        method: str | None = None,
        query: str | None = None,
        strategy: str | None = None,
        max_words: int | None = None,
        max_sentences: int | None = None,
        ratio: float | None = None,
        time_budget_ms: int | None = None,
        exploration: str | None = None,
        all_scores: bool | None = None,
        readable: bool | None = None,
        compress: bool | None = None,
        reasons: bool | None = None,
        concepts: bool | None = None,
        paql: str | None = None,
        inputs: types.Inputs | Mapping[str, Any] | None = None,
        brief: bool | None = None,
        offset_unit: str | None = None,
        intent: str | None = None,
        examples: Sequence[types.Example | Mapping[str, Any]] | None = None,
        text: str | None = None,
        texts: Sequence[str] | None = None,
        name: str | None = None,
        file: File | None = None,
    ) -> types.Summary:
        """A summary of a text, of several or of a file, in one call. Nothing is kept.

        method: One of those in docs/methods.md. By default the one saved with the intent's PaQL, or else
        `auto`.

        query: A question, or some words, that the summary should answer. It takes the place of the intent's.

        strategy: `auto` (the default), `direct`, `reduced` or `sketchrefine`.

        ratio: Most sentences, as a share of those in the documents, but at least one.

        time_budget_ms: Answer within this time. A round of feedback has 500 by default; other searches end
        after a number of steps.

        exploration: For `sherlock`: `joint`, `active` or `positive` takes the concepts to rate from a second
        solve.

        all_scores: Give every sentence's merit, in `scores`.

        readable: A sentence that opens with \"It\" or \"However\" comes only with the one before. Under `auto`,
        examples decide.

        compress: Shorten English sentences by deletion. `max_words` then counts the words that are kept.

        reasons: false saves the time for `concepts` and for each sentence's `why`, which are then empty.

        concepts: false saves the time for `concepts` alone.

        paql: PaQL to run instead of the generated or saved one. It is never relaxed.

        inputs: An earlier summary's. The request's other fields override it.

        brief: Leave out all that explains a summary: its PaQL, inputs, concepts and reasons.

        offset_unit: One of `codepoint`, `utf16`. What `start` and `end` count. The default is `codepoint`, and
        `utf16` suits JavaScript, Java and C#.

        intent: A saved intent, or one of any of your collections.

        examples: In place of an intent. Each has a `text`.

        texts: The reply is one summary of them all. A sentence's `document` is its text's position, as in
        `\"0\"`.

        name: For a `text` or a file. The file's own by default.

        file: A PDF, Word file, scan or other document.
        """
        return self._reply(
            Call(
                "POST",
                "/v1/summarize",
                body={
                    "method": method,
                    "query": query,
                    "strategy": strategy,
                    "max_words": max_words,
                    "max_sentences": max_sentences,
                    "ratio": ratio,
                    "time_budget_ms": time_budget_ms,
                    "exploration": exploration,
                    "all_scores": all_scores,
                    "readable": readable,
                    "compress": compress,
                    "reasons": reasons,
                    "concepts": concepts,
                    "paql": paql,
                    "inputs": inputs,
                    "brief": brief,
                    "offset_unit": offset_unit,
                    "intent": intent,
                    "examples": examples,
                    "text": text,
                    "texts": texts,
                    "name": name,
                },
                file=file,
            ),
            types.Summary,
        )

    def summarize_each(
        self,
        *,
        method: str | None = None,
        query: str | None = None,
        strategy: str | None = None,
        max_words: int | None = None,
        max_sentences: int | None = None,
        ratio: float | None = None,
        time_budget_ms: int | None = None,
        exploration: str | None = None,
        all_scores: bool | None = None,
        readable: bool | None = None,
        compress: bool | None = None,
        reasons: bool | None = None,
        concepts: bool | None = None,
        paql: str | None = None,
        inputs: types.Inputs | Mapping[str, Any] | None = None,
        brief: bool | None = None,
        offset_unit: str | None = None,
        intent: str | None = None,
        examples: Sequence[types.Example | Mapping[str, Any]] | None = None,
        texts: Sequence[str],
    ) -> types.TextResults:
        """A summary of each of many texts, just as if it had been sent alone. Nothing is kept.

        method: One of those in docs/methods.md. By default the one saved with the intent's PaQL, or else
        `auto`.

        query: A question, or some words, that the summary should answer. It takes the place of the intent's.

        strategy: `auto` (the default), `direct`, `reduced` or `sketchrefine`.

        ratio: Most sentences, as a share of those in the documents, but at least one.

        time_budget_ms: Answer within this time. A round of feedback has 500 by default; other searches end
        after a number of steps.

        exploration: For `sherlock`: `joint`, `active` or `positive` takes the concepts to rate from a second
        solve.

        all_scores: Give every sentence's merit, in `scores`.

        readable: A sentence that opens with \"It\" or \"However\" comes only with the one before. Under `auto`,
        examples decide.

        compress: Shorten English sentences by deletion. `max_words` then counts the words that are kept.

        reasons: false saves the time for `concepts` and for each sentence's `why`, which are then empty.

        concepts: false saves the time for `concepts` alone.

        paql: PaQL to run instead of the generated or saved one. It is never relaxed.

        inputs: An earlier summary's. The request's other fields override it.

        brief: Leave out all that explains a summary: its PaQL, inputs, concepts and reasons.

        offset_unit: One of `codepoint`, `utf16`. What `start` and `end` count. The default is `codepoint`, and
        `utf16` suits JavaScript, Java and C#.

        intent: A saved intent, or one of any of your collections.

        examples: In place of an intent. Each has a `text`.
        """
        return self._reply(
            Call(
                "POST",
                "/v1/summarize/each",
                body={
                    "method": method,
                    "query": query,
                    "strategy": strategy,
                    "max_words": max_words,
                    "max_sentences": max_sentences,
                    "ratio": ratio,
                    "time_budget_ms": time_budget_ms,
                    "exploration": exploration,
                    "all_scores": all_scores,
                    "readable": readable,
                    "compress": compress,
                    "reasons": reasons,
                    "concepts": concepts,
                    "paql": paql,
                    "inputs": inputs,
                    "brief": brief,
                    "offset_unit": offset_unit,
                    "intent": intent,
                    "examples": examples,
                    "texts": texts,
                },
            ),
            types.TextResults,
        )

    def create_collection(self, *, name: str, idempotency_key: str | None = None) -> types.Collection:
        """A collection holds similar documents, which share a topic model."""
        return self._reply(
            Call("POST", "/v1/collections", body={"name": name}, idempotency_key=idempotency_key), types.Collection
        )

    def list_collections(self, *, page_size: int | None = None, after: str | None = None) -> Iterator[types.Collection]:
        """Oldest first.

        page_size: How many to fetch at a time. All of them come, whatever it is.

        after: The page before's `next`.
        """
        return self._items(
            Call("GET", "/v1/collections", query={"limit": page_size, "after": after}), types.Collection, "collections"
        )

    def get_collection(self, collection: str) -> types.CollectionWithState:
        """Reports how far analysis has come. It also starts the topic model's training, so upload first and poll
        after.
        """
        return self._reply(
            Call("GET", "/v1/collections/{collection}", ids={"collection": collection}), types.CollectionWithState
        )

    def update_collection(self, collection: str, *, name: str, idempotency_key: str | None = None) -> types.Collection:
        """Renames it."""
        return self._reply(
            Call(
                "PATCH",
                "/v1/collections/{collection}",
                ids={"collection": collection},
                body={"name": name},
                idempotency_key=idempotency_key,
            ),
            types.Collection,
        )

    def delete_collection(self, collection: str) -> None:
        """Deletes its documents, analysis, topic models, intents and jobs too. Saved intents stay."""
        self._send(Call("DELETE", "/v1/collections/{collection}", ids={"collection": collection}))

    def create_document(
        self,
        collection: str,
        *,
        name: str | None = None,
        text: str | None = None,
        html: str | None = None,
        sentences: Sequence[str] | None = None,
        metadata: dict[str, Any] | None = None,
        file: File | None = None,
        wait_s: float | None = None,
        idempotency_key: str | None = None,
    ) -> types.Document:
        """Answers once the document is durable, and analyzes it in the background.

        The same name and text again returns the document that is already there, with the new original and
        metadata.

        text: Plain text, kept exactly.

        sentences: Never split again or filtered.

        metadata: Your own JSON, such as an id, which comes back with the document and beside its results.

        file: A PDF, Word file, scan or other document.

        wait_s: How long to wait for OCR before answering 202 with a `scan`.
        """
        return self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/documents",
                ids={"collection": collection},
                query={"wait_s": wait_s},
                body={"name": name, "text": text, "html": html, "sentences": sentences, "metadata": metadata},
                file=file,
                idempotency_key=idempotency_key,
            ),
            types.Document,
        )

    def list_documents(
        self, collection: str, *, page_size: int | None = None, after: str | None = None
    ) -> Iterator[types.Document]:
        """Oldest first.

        page_size: How many to fetch at a time. All of them come, whatever it is.

        after: The page before's `next`.
        """
        return self._items(
            Call(
                "GET",
                "/v1/collections/{collection}/documents",
                ids={"collection": collection},
                query={"limit": page_size, "after": after},
            ),
            types.Document,
            "documents",
        )

    def get_document(
        self, collection: str, document: str, *, offset_unit: str | None = None
    ) -> types.DocumentWithContent:
        """The text and its sentences, whose indexes make up an example.

        offset_unit: One of `codepoint`, `utf16`. What `start` and `end` count. `utf16` suits JavaScript, Java
        and C#.
        """
        return self._reply(
            Call(
                "GET",
                "/v1/collections/{collection}/documents/{document}",
                ids={"collection": collection, "document": document},
                query={"offset_unit": offset_unit},
            ),
            types.DocumentWithContent,
        )

    def replace_document(
        self,
        collection: str,
        document: str,
        *,
        name: str | None = None,
        text: str | None = None,
        html: str | None = None,
        sentences: Sequence[str] | None = None,
        metadata: dict[str, Any] | None = None,
        file: File | None = None,
        wait_s: float | None = None,
        idempotency_key: str | None = None,
    ) -> types.Document:
        """Stores a document and deletes this one in one step. If the new one is refused, the old one stays.

        Sentence indexes may have moved, so the new document has a new id, unless name and content are
        unchanged. Examples and verdicts are carried over where their sentences are still there.

        text: Plain text, kept exactly.

        sentences: Never split again or filtered.

        metadata: Your own JSON, such as an id, which comes back with the document and beside its results.

        file: A PDF, Word file, scan or other document.

        wait_s: How long to wait for OCR before answering 202 with a `scan`.
        """
        return self._reply(
            Call(
                "PUT",
                "/v1/collections/{collection}/documents/{document}",
                ids={"collection": collection, "document": document},
                query={"wait_s": wait_s},
                body={"name": name, "text": text, "html": html, "sentences": sentences, "metadata": metadata},
                file=file,
                idempotency_key=idempotency_key,
            ),
            types.Document,
        )

    def delete_document(self, collection: str, document: str) -> None:
        """Deletes its analysis too. Intents lose its example and the verdicts on it, go on, and say so."""
        self._send(
            Call(
                "DELETE",
                "/v1/collections/{collection}/documents/{document}",
                ids={"collection": collection, "document": document},
            )
        )

    def get_original(self, collection: str, document: str) -> Iterator[bytes]:
        """The file as it was uploaded."""
        return self._download(
            Call(
                "GET",
                "/v1/collections/{collection}/documents/{document}/original",
                ids={"collection": collection, "document": document},
            )
        )

    def highlight_document(
        self,
        collection: str,
        document: str,
        *,
        groups: Sequence[types.NewHighlightGroup | Mapping[str, Any]],
        idempotency_key: str | None = None,
    ) -> Iterator[bytes]:
        """The document's file with these sentences highlighted. Nothing is stored.

        A PDF or a picture comes back as a PDF, and a Word file as a Word file. Anything else, and a file that
        cannot take the highlights, comes back as a page of HTML, which starts with `<!doctype html>`.
        """
        return self._download(
            Call(
                "POST",
                "/v1/collections/{collection}/documents/{document}/highlighted",
                ids={"collection": collection, "document": document},
                body={"groups": groups},
                idempotency_key=idempotency_key,
            )
        )

    def picture_of_page(
        self, collection: str, document: str, *, page: int, sentences: Sequence[int], idempotency_key: str | None = None
    ) -> Iterator[bytes]:
        """One page of a PDF or a scan as it looks, as a PNG picture.

        sentences: The indexes of those to highlight.
        """
        return self._download(
            Call(
                "POST",
                "/v1/collections/{collection}/documents/{document}/picture",
                ids={"collection": collection, "document": document},
                body={"page": page, "sentences": sentences},
                idempotency_key=idempotency_key,
            )
        )

    def reread_document(
        self, collection: str, document: str, *, wait_s: float | None = None, idempotency_key: str | None = None
    ) -> types.Document:
        """Replaces it with a new reading of its own file, which a later version may read better.

        wait_s: How long to wait for OCR before answering 202 with a `scan`.
        """
        return self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/documents/{document}/reread",
                ids={"collection": collection, "document": document},
                query={"wait_s": wait_s},
                idempotency_key=idempotency_key,
            ),
            types.Document,
        )

    def summarize_documents(
        self,
        collection: str,
        *,
        method: str | None = None,
        query: str | None = None,
        strategy: str | None = None,
        max_words: int | None = None,
        max_sentences: int | None = None,
        ratio: float | None = None,
        time_budget_ms: int | None = None,
        exploration: str | None = None,
        all_scores: bool | None = None,
        readable: bool | None = None,
        compress: bool | None = None,
        reasons: bool | None = None,
        concepts: bool | None = None,
        paql: str | None = None,
        inputs: types.Inputs | Mapping[str, Any] | None = None,
        brief: bool | None = None,
        offset_unit: str | None = None,
        documents: Sequence[str] | None = None,
        intent: str | None = None,
    ) -> types.Summary:
        """While the collection is analyzing, this waits for the documents that it needs, and no others.

        method: One of those in docs/methods.md. By default the one saved with the intent's PaQL, or else
        `auto`.

        query: A question, or some words, that the summary should answer. It takes the place of the intent's.

        strategy: `auto` (the default), `direct`, `reduced` or `sketchrefine`.

        ratio: Most sentences, as a share of those in the documents, but at least one.

        time_budget_ms: Answer within this time. A round of feedback has 500 by default; other searches end
        after a number of steps.

        exploration: For `sherlock`: `joint`, `active` or `positive` takes the concepts to rate from a second
        solve.

        all_scores: Give every sentence's merit, in `scores`.

        readable: A sentence that opens with \"It\" or \"However\" comes only with the one before. Under `auto`,
        examples decide.

        compress: Shorten English sentences by deletion. `max_words` then counts the words that are kept.

        reasons: false saves the time for `concepts` and for each sentence's `why`, which are then empty.

        concepts: false saves the time for `concepts` alone.

        paql: PaQL to run instead of the generated or saved one. It is never relaxed.

        inputs: An earlier summary's. The request's other fields override it.

        brief: Leave out all that explains a summary: its PaQL, inputs, concepts and reasons.

        offset_unit: One of `codepoint`, `utf16`. What `start` and `end` count. The default is `codepoint`, and
        `utf16` suits JavaScript, Java and C#.

        documents: Ids. The reply is one summary of them all. Without this, `paql` ranges over the whole
        collection.
        """
        return self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/summaries",
                ids={"collection": collection},
                body={
                    "method": method,
                    "query": query,
                    "strategy": strategy,
                    "max_words": max_words,
                    "max_sentences": max_sentences,
                    "ratio": ratio,
                    "time_budget_ms": time_budget_ms,
                    "exploration": exploration,
                    "all_scores": all_scores,
                    "readable": readable,
                    "compress": compress,
                    "reasons": reasons,
                    "concepts": concepts,
                    "paql": paql,
                    "inputs": inputs,
                    "brief": brief,
                    "offset_unit": offset_unit,
                    "documents": documents,
                    "intent": intent,
                },
            ),
            types.Summary,
        )

    def export_summary(
        self,
        collection: str,
        *,
        inputs: types.Inputs | Mapping[str, Any],
        paql: str | None = None,
        format: str | None = None,
        idempotency_key: str | None = None,
    ) -> Iterator[bytes]:
        """Makes a summary again from its `inputs` and `paql`, and gives it as the command line writes it.

        inputs: The summary's.

        paql: The summary's.

        format: One of `markdown`, `csv`, `json`.
        """
        return self._download(
            Call(
                "POST",
                "/v1/collections/{collection}/summaries/export",
                ids={"collection": collection},
                body={"inputs": inputs, "paql": paql, "format": format},
                idempotency_key=idempotency_key,
            )
        )

    def create_job(
        self,
        collection: str,
        *,
        method: str | None = None,
        query: str | None = None,
        strategy: str | None = None,
        max_words: int | None = None,
        max_sentences: int | None = None,
        ratio: float | None = None,
        time_budget_ms: int | None = None,
        exploration: str | None = None,
        all_scores: bool | None = None,
        readable: bool | None = None,
        compress: bool | None = None,
        reasons: bool | None = None,
        concepts: bool | None = None,
        intent: str | None = None,
        intents: Sequence[str] | None = None,
        revision: int | None = None,
        documents: Sequence[str] | None = None,
        paql: str | None = None,
        reuse: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Job:
        """Starts a summary of each document. Later changes to the intent or the topic model do not affect it.

        method: One of those in docs/methods.md. By default the one saved with the intent's PaQL, or else
        `auto`.

        query: A question, or some words, that the summary should answer. It takes the place of the intent's.

        strategy: `auto` (the default), `direct`, `reduced` or `sketchrefine`.

        ratio: Most sentences, as a share of those in the documents, but at least one.

        time_budget_ms: Answer within this time. A round of feedback has 500 by default; other searches end
        after a number of steps.

        exploration: For `sherlock`: `joint`, `active` or `positive` takes the concepts to rate from a second
        solve.

        all_scores: Give every sentence's merit, in `scores`.

        readable: A sentence that opens with \"It\" or \"However\" comes only with the one before. Under `auto`,
        examples decide.

        compress: Shorten English sentences by deletion. `max_words` then counts the words that are kept.

        reasons: false saves the time for `concepts` and for each sentence's `why`, which are then empty.

        concepts: false saves the time for `concepts` alone.

        intents: Ids, in place of `intent`. The job is then a table, with a result for each document and intent.

        revision: The intent's. By default the latest.

        documents: Ids. By default, all that the collection has now except, outside a table, the intent's
        examples.

        paql: PaQL to run for each document instead of the generated or saved one. It is never relaxed.

        reuse: true gives you an earlier job, if one is `done` without errors and its results would all be the
        same now.
        """
        return self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/jobs",
                ids={"collection": collection},
                body={
                    "method": method,
                    "query": query,
                    "strategy": strategy,
                    "max_words": max_words,
                    "max_sentences": max_sentences,
                    "ratio": ratio,
                    "time_budget_ms": time_budget_ms,
                    "exploration": exploration,
                    "all_scores": all_scores,
                    "readable": readable,
                    "compress": compress,
                    "reasons": reasons,
                    "concepts": concepts,
                    "intent": intent,
                    "intents": intents,
                    "revision": revision,
                    "documents": documents,
                    "paql": paql,
                    "reuse": reuse,
                },
                idempotency_key=idempotency_key,
            ),
            types.Job,
        )

    def list_jobs(
        self, collection: str, *, page_size: int | None = None, after: str | None = None
    ) -> Iterator[types.Job]:
        """Oldest first.

        page_size: How many to fetch at a time. All of them come, whatever it is.

        after: The page before's `next`.
        """
        return self._items(
            Call(
                "GET",
                "/v1/collections/{collection}/jobs",
                ids={"collection": collection},
                query={"limit": page_size, "after": after},
            ),
            types.Job,
            "jobs",
        )

    def get_job(self, collection: str, job: str, *, wait_s: float | None = None) -> types.Job:
        """Its state and progress.

        wait_s: How long to wait for it to end.
        """
        return self._reply(
            Call(
                "GET",
                "/v1/collections/{collection}/jobs/{job}",
                ids={"collection": collection, "job": job},
                query={"wait_s": wait_s},
            ),
            types.Job,
        )

    def delete_job(self, collection: str, job: str) -> None:
        """Stops it, and deletes its results."""
        self._send(
            Call("DELETE", "/v1/collections/{collection}/jobs/{job}", ids={"collection": collection, "job": job})
        )

    def cancel_job(self, collection: str, job: str, *, idempotency_key: str | None = None) -> types.Job:
        """Stops it, and keeps the results so far. A job that has ended stays as it is."""
        return self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/jobs/{job}/cancel",
                ids={"collection": collection, "job": job},
                idempotency_key=idempotency_key,
            ),
            types.Job,
        )

    def list_results(
        self,
        collection: str,
        job: str,
        *,
        wait_s: float | None = None,
        brief: bool | None = None,
        offset_unit: str | None = None,
        page_size: int | None = None,
        after: str | None = None,
    ) -> Iterator[types.Result]:
        """By position. A page ends early, with a `next`, once its results take about 3 MB as they are stored.

        While the job runs, they end before the first document that has none yet.

        wait_s: How long to wait for a result, a new `state` or a new `reason`.

        brief: Leave out all that explains a summary: its PaQL, inputs, concepts and reasons.

        offset_unit: One of `codepoint`, `utf16`. What `start` and `end` count. `utf16` suits JavaScript, Java
        and C#.

        page_size: How many to fetch at a time. All of them come, whatever it is.

        after: The page before's `next`.
        """
        return self._items(
            Call(
                "GET",
                "/v1/collections/{collection}/jobs/{job}/results",
                ids={"collection": collection, "job": job},
                query={
                    "wait_s": wait_s,
                    "brief": brief,
                    "offset_unit": offset_unit,
                    "limit": page_size,
                    "after": after,
                },
            ),
            types.Result,
            "results",
        )

    def export_job(
        self,
        collection: str,
        job: str,
        *,
        format: str | None = None,
        order: str | None = None,
        examples: bool | None = None,
        offset_unit: str | None = None,
    ) -> Iterator[bytes]:
        """All its results as one file, once it has ended. A line of `jsonl` is a result.

        `xlsx` and `html` are a review table, with a row for each document. So are the other formats if the job
        has `intents`. If not, a row of `csv` is a sentence.

        format: One of `jsonl`, `json`, `csv`, `markdown`, `xlsx`, `html`.

        order: One of `position`, `most_confident`, `least_confident`.

        examples: End with the intent's examples, marked as such.

        offset_unit: One of `codepoint`, `utf16`. What `start` and `end` count. `utf16` suits JavaScript, Java
        and C#.
        """
        return self._download(
            Call(
                "GET",
                "/v1/collections/{collection}/jobs/{job}/export",
                ids={"collection": collection, "job": job},
                query={"format": format, "order": order, "examples": examples, "offset_unit": offset_unit},
            )
        )

    def create_documents(
        self,
        collection: str,
        *,
        documents: Sequence[types.NewDocument | Mapping[str, Any]] | None = None,
        name: str | None = None,
        text_column: str | None = None,
        name_column: str | None = None,
        sheet: str | None = None,
        file: File | None = None,
        idempotency_key: str | None = None,
    ) -> types.AddedDocuments:
        """Adds a document for each row of a file, or for each item of a list. A bad one does not stop the others.

        A row's other columns are its `metadata`. The same file again returns the documents that are already
        there. If it is unclear which column has the text, the problem's `columns` lists them all.

        name: What the documents' names start with. The file's own by default.

        text_column: The column with the text, in any case. By default, the only column of prose.

        name_column: The column whose values end the documents' names. By default one of ids, or else the rows
        are numbered.

        sheet: A workbook's. By default, the first that has a column for the text.

        file: CSV, TSV, JSON Lines or XLSX.
        """
        return self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/documents/bulk",
                ids={"collection": collection},
                body={
                    "documents": documents,
                    "name": name,
                    "text_column": text_column,
                    "name_column": name_column,
                    "sheet": sheet,
                },
                file=file,
                idempotency_key=idempotency_key,
            ),
            types.AddedDocuments,
        )

    def list_scans(self, collection: str) -> types.Scans:
        """Those that are being read, and those that ended in the last day. Oldest first."""
        return self._reply(
            Call("GET", "/v1/collections/{collection}/scans", ids={"collection": collection}), types.Scans
        )

    def create_intent(
        self,
        collection: str,
        *,
        name: str | None = None,
        examples: Sequence[types.Example | Mapping[str, Any]] | None = None,
        query: str | None = None,
        preset: str | None = None,
        value_kind: str | None = None,
        wait: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Intent:
        """Stores it, and then waits for its examples' analysis and for the topic model, from which its PaQL is
        written.

        name: It need not be unique. In a change, null removes it.

        examples: One per document. With none, summaries are generic.

        query: A question, or some words, that summaries should answer. In a change, null removes it.

        preset: A ready-made column to start from, such as `contracts/Governing Law`. In a change, null removes
        it.

        value_kind: One of `date`, `duration`, `amount`, `number`, `percentage`, `text`, `list`, `label`. The
        kind of its values. By default it is inferred from the examples' values, or from the question.

        wait: false answers as soon as it is stored, with an empty `paql` if that needs analysis.
        """
        return self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/intents",
                ids={"collection": collection},
                query={"wait": wait},
                body={"name": name, "examples": examples, "query": query, "preset": preset, "value_kind": value_kind},
                idempotency_key=idempotency_key,
            ),
            types.Intent,
        )

    def list_intents(
        self, collection: str, *, page_size: int | None = None, after: str | None = None
    ) -> Iterator[types.Intent]:
        """Each at its latest revision, oldest first.

        page_size: How many to fetch at a time. All of them come, whatever it is.

        after: The page before's `next`.
        """
        return self._items(
            Call(
                "GET",
                "/v1/collections/{collection}/intents",
                ids={"collection": collection},
                query={"limit": page_size, "after": after},
            ),
            types.Intent,
            "intents",
        )

    def get_intent(self, collection: str, intent: str, *, revision: int | None = None) -> types.Intent:
        """A revision changes only to get its PaQL, and to lose what a deleted document gave it.

        revision: The latest by default.
        """
        return self._reply(
            Call(
                "GET",
                "/v1/collections/{collection}/intents/{intent}",
                ids={"collection": collection, "intent": intent},
                query={"revision": revision},
            ),
            types.Intent,
        )

    def update_intent(
        self,
        collection: str,
        intent: str,
        *,
        name: str | Unset | None = UNSET,
        examples: Sequence[types.Example | Mapping[str, Any]] | Unset | None = UNSET,
        query: str | Unset | None = UNSET,
        preset: str | Unset | None = UNSET,
        value_kind: str | Unset | None = UNSET,
        paql: str | Unset | None = UNSET,
        method: str | Unset | None = UNSET,
        topic_model: int | Unset | None = UNSET,
        seen_revision: int | Unset | None = UNSET,
        wait: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Intent:
        """Makes a new revision.

        name: It need not be unique. In a change, null removes it.

        examples: One per document. With none, summaries are generic.

        query: A question, or some words, that summaries should answer. In a change, null removes it.

        preset: A ready-made column to start from, such as `contracts/Governing Law`. In a change, null removes
        it.

        value_kind: One of `date`, `duration`, `amount`, `number`, `percentage`, `text`, `list`, `label`. The
        kind of its values. By default it is inferred from the examples' values, or from the question.

        paql: Your own PaQL, for every document. null goes back to the generated one.

        method: The method that your PaQL was written for, which summaries then use by default. It goes when the
        PaQL does.

        topic_model: Moves the intent to this version of the topic model.

        seen_revision: The intent's `revision` when you last saw it. If someone has since changed what you
        change, you get a 409.

        wait: false answers as soon as it is stored, with an empty `paql` if that needs analysis.
        """
        return self._reply(
            Call(
                "PATCH",
                "/v1/collections/{collection}/intents/{intent}",
                ids={"collection": collection, "intent": intent},
                query={"wait": wait},
                body={
                    "name": name,
                    "examples": examples,
                    "query": query,
                    "preset": preset,
                    "value_kind": value_kind,
                    "paql": paql,
                    "method": method,
                    "topic_model": topic_model,
                    "seen_revision": seen_revision,
                },
                idempotency_key=idempotency_key,
            ),
            types.Intent,
        )

    def delete_intent(self, collection: str, intent: str) -> None:
        """Deletes all its revisions."""
        self._send(
            Call(
                "DELETE",
                "/v1/collections/{collection}/intents/{intent}",
                ids={"collection": collection, "intent": intent},
            )
        )

    def export_intent(self, collection: str, intent: str) -> types.IntentFile:
        """One file, which holds the full text of the examples' documents. It is a body for `POST /v1/intents`."""
        return self._reply(
            Call(
                "GET",
                "/v1/collections/{collection}/intents/{intent}/export",
                ids={"collection": collection, "intent": intent},
            ),
            types.IntentFile,
        )

    def get_report(self, collection: str, intent: str) -> types.Report:
        """How far the intent's examples can be trusted, and which of this collection's documents to summarize
        next.
        """
        return self._reply(
            Call(
                "GET",
                "/v1/collections/{collection}/intents/{intent}/report",
                ids={"collection": collection, "intent": intent},
            ),
            types.Report,
        )

    def match_quotes(
        self, collection: str, document: str, *, quotes: Sequence[str], idempotency_key: str | None = None
    ) -> types.Matches:
        """Shows what quotes would come to as an example, and keeps nothing.

        quotes: Passages of the document, or your own words.
        """
        return self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/documents/{document}/matches",
                ids={"collection": collection, "document": document},
                body={"quotes": quotes},
                idempotency_key=idempotency_key,
            ),
            types.Matches,
        )

    def update_example(
        self,
        collection: str,
        intent: str,
        document: str,
        *,
        sentences: Sequence[int] | Unset | None = UNSET,
        quotes: Sequence[str] | Unset | None = UNSET,
        add: Sequence[int] | Unset | None = UNSET,
        remove: Sequence[int] | Unset | None = UNSET,
        value: str | Unset | None = UNSET,
        seen_revision: int | Unset | None = UNSET,
        idempotency_key: str | None = None,
    ) -> types.Intent:
        """Makes a new revision, in which the other examples are as they were. Only `quotes` wait for analysis.

        sentences: Indexes. An empty list says \"nothing here\".

        quotes: Passages of the document, which may be lightly reworded.

        add: Indexes to choose as well. If there is no example yet, they make one.

        remove: Indexes to choose no longer. An example that loses its last sentence goes.

        value: The example's value. Alone, it sets the whole example, and Likewise finds where the document says
        it.

        seen_revision: The intent's `revision` when you last saw it. If someone has since changed what you
        change, you get a 409.
        """
        return self._reply(
            Call(
                "PATCH",
                "/v1/collections/{collection}/intents/{intent}/examples/{document}",
                ids={"collection": collection, "intent": intent, "document": document},
                body={
                    "sentences": sentences,
                    "quotes": quotes,
                    "add": add,
                    "remove": remove,
                    "value": value,
                    "seen_revision": seen_revision,
                },
                idempotency_key=idempotency_key,
            ),
            types.Intent,
        )

    def delete_example(
        self, collection: str, intent: str, document: str, *, seen_revision: int | None = None
    ) -> types.Intent:
        """Makes a new revision without it. The document stays.

        seen_revision: The intent's `revision` when you last saw it. If someone has since changed what you
        change, you get a 409.
        """
        return self._reply(
            Call(
                "DELETE",
                "/v1/collections/{collection}/intents/{intent}/examples/{document}",
                ids={"collection": collection, "intent": intent, "document": document},
                query={"seen_revision": seen_revision},
            ),
            types.Intent,
        )

    def update_saved_example(
        self,
        saved_intent: str,
        document: str,
        *,
        sentences: Sequence[int] | Unset | None = UNSET,
        quotes: Sequence[str] | Unset | None = UNSET,
        add: Sequence[int] | Unset | None = UNSET,
        remove: Sequence[int] | Unset | None = UNSET,
        value: str | Unset | None = UNSET,
        seen_revision: int | Unset | None = UNSET,
        idempotency_key: str | None = None,
    ) -> types.Intent:
        """As for any intent. A new example's document may be in any of your collections, and is copied.

        sentences: Indexes. An empty list says \"nothing here\".

        quotes: Passages of the document, which may be lightly reworded.

        add: Indexes to choose as well. If there is no example yet, they make one.

        remove: Indexes to choose no longer. An example that loses its last sentence goes.

        value: The example's value. Alone, it sets the whole example, and Likewise finds where the document says
        it.

        seen_revision: The intent's `revision` when you last saw it. If someone has since changed what you
        change, you get a 409.
        """
        return self._reply(
            Call(
                "PATCH",
                "/v1/intents/{saved_intent}/examples/{document}",
                ids={"saved_intent": saved_intent, "document": document},
                body={
                    "sentences": sentences,
                    "quotes": quotes,
                    "add": add,
                    "remove": remove,
                    "value": value,
                    "seen_revision": seen_revision,
                },
                idempotency_key=idempotency_key,
            ),
            types.Intent,
        )

    def delete_saved_example(
        self, saved_intent: str, document: str, *, seen_revision: int | None = None
    ) -> types.Intent:
        """Makes a new revision without it, and deletes the intent's copy of the document.

        seen_revision: The intent's `revision` when you last saw it. If someone has since changed what you
        change, you get a 409.
        """
        return self._reply(
            Call(
                "DELETE",
                "/v1/intents/{saved_intent}/examples/{document}",
                ids={"saved_intent": saved_intent, "document": document},
                query={"seen_revision": seen_revision},
            ),
            types.Intent,
        )

    def get_table(
        self,
        collection: str,
        *,
        wait_s: float | None = None,
        since: int | None = None,
        first: str | None = None,
        limit: int | None = None,
        after: str | None = None,
    ) -> types.Table:
        """Its columns, and a page of its rows with at most 5,000 cells.

        Asking starts the cells that are missing. A cell is made again only when its intent or its document
        changes.

        wait_s: How long to wait until no cell is pending, or for a change.

        since: A `version` that you have, to get what changed since.

        first: The ids of the rows in sight, with commas. They are made first.

        limit: Most items in the reply.

        after: The page before's `next`.
        """
        return self._reply(
            Call(
                "GET",
                "/v1/collections/{collection}/table",
                ids={"collection": collection},
                query={"wait_s": wait_s, "since": since, "first": first, "limit": limit, "after": after},
            ),
            types.Table,
        )

    def update_table(
        self,
        collection: str,
        *,
        columns: Sequence[types.NewColumn | Mapping[str, Any]],
        seen_revision: int | Unset | None = UNSET,
        idempotency_key: str | None = None,
    ) -> types.Table:
        """Chooses the columns, and starts their cells. Those that failed are tried again. The reply has the first
        rows.

        columns: All of them, in their order.

        seen_revision: The table's `revision` when you last saw it. If someone has chosen other columns since,
        you get a 409.
        """
        return self._reply(
            Call(
                "PATCH",
                "/v1/collections/{collection}/table",
                ids={"collection": collection},
                body={"columns": columns, "seen_revision": seen_revision},
                idempotency_key=idempotency_key,
            ),
            types.Table,
        )

    def get_table_columns(self, collection: str) -> types.Columns:
        """Which intents are its columns. Unlike getting the table, this starts no work."""
        return self._reply(
            Call("GET", "/v1/collections/{collection}/table/columns", ids={"collection": collection}), types.Columns
        )

    def get_column_overview(self, collection: str, intent: str) -> types.Overview:
        """Its counts, its unusual cells and what its sample shows. Documents are named by their ids."""
        return self._reply(
            Call(
                "GET",
                "/v1/collections/{collection}/table/columns/{intent}",
                ids={"collection": collection, "intent": intent},
            ),
            types.Overview,
        )

    def draw_sample(
        self, collection: str, intent: str, *, size: int | None = None, idempotency_key: str | None = None
    ) -> types.Overview:
        """Draws cells that are found or not found, at random, in place of any earlier sample.

        size: How many cells to draw. By default 20.
        """
        return self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/table/columns/{intent}/sample",
                ids={"collection": collection, "intent": intent},
                body={"size": size},
                idempotency_key=idempotency_key,
            ),
            types.Overview,
        )

    def judge_sample(
        self,
        collection: str,
        intent: str,
        *,
        verdicts: Sequence[types.CellVerdict | Mapping[str, Any]],
        idempotency_key: str | None = None,
    ) -> types.Overview:
        """Says whether drawn cells are right. A verdict teaches nothing, so the other cells stay as they were
        drawn.
        """
        return self._reply(
            Call(
                "PATCH",
                "/v1/collections/{collection}/table/columns/{intent}/sample",
                ids={"collection": collection, "intent": intent},
                body={"verdicts": verdicts},
                idempotency_key=idempotency_key,
            ),
            types.Overview,
        )

    def export_table(
        self,
        collection: str,
        *,
        columns: Sequence[types.TableColumn | Mapping[str, Any]] | None = None,
        documents: Sequence[str] | None = None,
        format: str | None = None,
        idempotency_key: str | None = None,
    ) -> Iterator[bytes]:
        """The table as one file. It waits for the cells that are pending.

        columns: Jobs whose results are to be the columns. By default the table is the collection's own.

        documents: The rows' ids, in their order. By default all of the collection's, oldest first.

        format: One of `xlsx`, `csv`, `markdown`, `json`, `html`. `xlsx` by default.
        """
        return self._download(
            Call(
                "POST",
                "/v1/collections/{collection}/table/export",
                ids={"collection": collection},
                body={"columns": columns, "documents": documents, "format": format},
                idempotency_key=idempotency_key,
            )
        )

    def highlight_table(
        self,
        collection: str,
        *,
        columns: Sequence[types.TableColumn | Mapping[str, Any]] | None = None,
        documents: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> Iterator[bytes]:
        """A ZIP file of the same table's documents, each with its quotes highlighted in a colour for each column.

        columns: Jobs whose results are to be the columns. By default the table is the collection's own.

        documents: The rows' ids, in their order. By default all of the collection's, oldest first.
        """
        return self._download(
            Call(
                "POST",
                "/v1/collections/{collection}/table/highlighted",
                ids={"collection": collection},
                body={"columns": columns, "documents": documents},
                idempotency_key=idempotency_key,
            )
        )

    def read_sheet(
        self, collection: str, *, name: str | None = None, file: File | None = None, idempotency_key: str | None = None
    ) -> types.SheetColumns:
        """Its first column names documents, and each other is a column. This stores nothing: make an intent of
        each.

        name: The file's own by default.

        file: CSV, TSV or XLSX.
        """
        return self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/table/sheet",
                ids={"collection": collection},
                body={"name": name},
                file=file,
                idempotency_key=idempotency_key,
            ),
            types.SheetColumns,
        )

    def add_feedback(
        self,
        collection: str,
        intent: str,
        *,
        accept: Sequence[str] | None = None,
        reject: Sequence[str] | None = None,
        accept_sentences: Sequence[types.SentenceRef | Mapping[str, Any]] | None = None,
        reject_sentences: Sequence[types.SentenceRef | Mapping[str, Any]] | None = None,
        idempotency_key: str | None = None,
    ) -> types.Intent:
        """Makes a new revision. A verdict overrules an earlier one on the same concept or sentence.

        accept: Ids from a summary's `concepts`.

        reject_sentences: Under the method `auto` these never return, and neither do their repeats.
        """
        return self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/intents/{intent}/feedback",
                ids={"collection": collection, "intent": intent},
                body={
                    "accept": accept,
                    "reject": reject,
                    "accept_sentences": accept_sentences,
                    "reject_sentences": reject_sentences,
                },
                idempotency_key=idempotency_key,
            ),
            types.Intent,
        )

    def get_feedback(self, collection: str, intent: str) -> types.Feedback:
        """The verdicts in force, oldest first."""
        return self._reply(
            Call(
                "GET",
                "/v1/collections/{collection}/intents/{intent}/feedback",
                ids={"collection": collection, "intent": intent},
            ),
            types.Feedback,
        )

    def undo_round(self, collection: str, intent: str, *, revision: int) -> types.Intent:
        """Takes back the verdicts of one call, in a new revision.

        revision: The revision that added them.
        """
        return self._reply(
            Call(
                "DELETE",
                "/v1/collections/{collection}/intents/{intent}/feedback",
                ids={"collection": collection, "intent": intent},
                query={"revision": revision},
            ),
            types.Intent,
        )

    def undo_verdict(self, collection: str, intent: str, verdict: str) -> types.Intent:
        """Takes back one verdict, in a new revision. One that it had overruled is in force again."""
        return self._reply(
            Call(
                "DELETE",
                "/v1/collections/{collection}/intents/{intent}/feedback/{verdict}",
                ids={"collection": collection, "intent": intent, "verdict": verdict},
            ),
            types.Intent,
        )

    def get_topics(
        self,
        collection: str,
        *,
        version: int | None = None,
        general_labels: bool | None = None,
        intent: str | None = None,
    ) -> types.TopicModel:
        """Trains the model first if that is due.

        version: The current one by default.

        general_labels: Label each topic by a general concept from WordNet.

        intent: Give the model that this intent's summaries use here.
        """
        return self._reply(
            Call(
                "GET",
                "/v1/collections/{collection}/topics",
                ids={"collection": collection},
                query={"version": version, "general_labels": general_labels, "intent": intent},
            ),
            types.TopicModel,
        )

    def train_topics(
        self, collection: str, *, topic_count: int | None = None, idempotency_key: str | None = None
    ) -> types.TopicModel:
        """Trains a new version. Existing intents keep the version that they have.

        topic_count: As many as before by default, which at first is 10.
        """
        return self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/topics",
                ids={"collection": collection},
                body={"topic_count": topic_count},
                idempotency_key=idempotency_key,
            ),
            types.TopicModel,
        )

    def create_saved_intent(
        self,
        *,
        notice: str | None = None,
        name: str | None = None,
        query: str | None = None,
        preset: str | None = None,
        value_kind: str | None = None,
        examples: Sequence[types.Example | Mapping[str, Any]] | None = None,
        feedback: Sequence[types.StoredVerdict | Mapping[str, Any]] | None = None,
        paql: str | None = None,
        edited: bool | None = None,
        method: str | None = None,
        topic_model: types.PackedTopicModel | Mapping[str, Any] | None = None,
        keep_s: int | None = None,
        wait: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Intent:
        """It keeps its own copy of the full text of its examples' documents, which counts as storage, until it is
        deleted.

        It works on any of your collections, and outlives them. The body may be any intent's export.

        notice: For whoever opens the file. It is not kept.

        value_kind: One of `date`, `duration`, `amount`, `number`, `percentage`, `text`, `list`, `label`.

        examples: A `document` may be in any of your collections, and is copied.

        feedback: Oldest first, with those that later ones overruled.

        edited: false says that `paql` was generated, and is to be generated again.

        method: The method that your PaQL was written for.

        topic_model: If the PaQL reads topics. Without one, topics are learned from the examples' documents.

        keep_s: Borrows it: it is in no list, and is deleted so many seconds after the latest call that gave
        `keep_s`.

        wait: false answers as soon as it is stored, with an empty `paql` if that needs analysis.
        """
        return self._reply(
            Call(
                "POST",
                "/v1/intents",
                query={"wait": wait},
                body={
                    "notice": notice,
                    "name": name,
                    "query": query,
                    "preset": preset,
                    "value_kind": value_kind,
                    "examples": examples,
                    "feedback": feedback,
                    "paql": paql,
                    "edited": edited,
                    "method": method,
                    "topic_model": topic_model,
                    "keep_s": keep_s,
                },
                idempotency_key=idempotency_key,
            ),
            types.Intent,
        )

    def list_saved_intents(self, *, page_size: int | None = None, after: str | None = None) -> Iterator[types.Intent]:
        """Each at its latest revision, oldest first. Those that are borrowed are left out.

        page_size: How many to fetch at a time. All of them come, whatever it is.

        after: The page before's `next`.
        """
        return self._items(
            Call("GET", "/v1/intents", query={"limit": page_size, "after": after}), types.Intent, "intents"
        )

    def get_saved_intent(self, saved_intent: str, *, revision: int | None = None) -> types.Intent:
        """Its examples' text is in its export.

        revision: The latest by default.
        """
        return self._reply(
            Call("GET", "/v1/intents/{saved_intent}", ids={"saved_intent": saved_intent}, query={"revision": revision}),
            types.Intent,
        )

    def update_saved_intent(
        self,
        saved_intent: str,
        *,
        name: str | Unset | None = UNSET,
        examples: Sequence[types.Example | Mapping[str, Any]] | Unset | None = UNSET,
        query: str | Unset | None = UNSET,
        preset: str | Unset | None = UNSET,
        value_kind: str | Unset | None = UNSET,
        paql: str | Unset | None = UNSET,
        method: str | Unset | None = UNSET,
        topic_model: int | Unset | None = UNSET,
        seen_revision: int | Unset | None = UNSET,
        keep_s: int | Unset | None = UNSET,
        wait: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Intent:
        """Makes a new revision. The text of an example that is left out of `examples` is deleted.

        name: It need not be unique. In a change, null removes it.

        examples: One per document. With none, summaries are generic.

        query: A question, or some words, that summaries should answer. In a change, null removes it.

        preset: A ready-made column to start from, such as `contracts/Governing Law`. In a change, null removes
        it.

        value_kind: One of `date`, `duration`, `amount`, `number`, `percentage`, `text`, `list`, `label`. The
        kind of its values. By default it is inferred from the examples' values, or from the question.

        paql: Your own PaQL, for every document. null goes back to the generated one.

        method: The method that your PaQL was written for, which summaries then use by default. It goes when the
        PaQL does.

        topic_model: Moves the intent to this version of the topic model.

        seen_revision: The intent's `revision` when you last saw it. If someone has since changed what you
        change, you get a 409.

        keep_s: It lapses so many seconds from now, and is in no list. null keeps it for good. Alone, it makes
        no revision.

        wait: false answers as soon as it is stored, with an empty `paql` if that needs analysis.
        """
        return self._reply(
            Call(
                "PATCH",
                "/v1/intents/{saved_intent}",
                ids={"saved_intent": saved_intent},
                query={"wait": wait},
                body={
                    "name": name,
                    "examples": examples,
                    "query": query,
                    "preset": preset,
                    "value_kind": value_kind,
                    "paql": paql,
                    "method": method,
                    "topic_model": topic_model,
                    "seen_revision": seen_revision,
                    "keep_s": keep_s,
                },
                idempotency_key=idempotency_key,
            ),
            types.Intent,
        )

    def delete_saved_intent(self, saved_intent: str) -> None:
        """Deletes the text that it holds, and the jobs that used it."""
        self._send(Call("DELETE", "/v1/intents/{saved_intent}", ids={"saved_intent": saved_intent}))

    def export_saved_intent(self, saved_intent: str) -> types.IntentFile:
        """One file, which holds the full text of the examples' documents. It is a body for `POST /v1/intents`."""
        return self._reply(
            Call("GET", "/v1/intents/{saved_intent}/export", ids={"saved_intent": saved_intent}), types.IntentFile
        )

    def get_presets(self, *, question: str | None = None) -> types.Presets:
        """Columns that need no teaching. Your corrections teach them further.

        question: Only the one that is plainly the same.
        """
        return self._reply(Call("GET", "/v1/presets", query={"question": question}), types.Presets)

    def export_collection(self, collection: str, *, originals: bool | None = None) -> Iterator[bytes]:
        """As JSON Lines: its documents, its intents as they are now, their topic models and its table's columns.

        originals: Whether to include the uploaded files.
        """
        return self._download(
            Call(
                "GET",
                "/v1/collections/{collection}/export",
                ids={"collection": collection},
                query={"originals": originals},
            )
        )

    def import_collection(
        self, file: File, *, name: str | None = None, idempotency_key: str | None = None
    ) -> types.ImportedCollection:
        """Makes a new collection from an export, in which documents and intents keep their ids. It is all or
        nothing.

        name: The exported one's by default.
        """
        return self._reply(
            Call(
                "POST",
                "/v1/collections/import",
                query={"name": name},
                file=file,
                upload_type="application/x-ndjson",
                idempotency_key=idempotency_key,
            ),
            types.ImportedCollection,
        )

    def get_usage(self, *, since: str | None = None) -> types.Usage:
        """The limits of the key's tenant, what it stores, and its calls by day.

        since: The first day to count. By default the first of this month.
        """
        return self._reply(Call("GET", "/v1/usage", query={"since": since}), types.Usage)

    def create_tenant(
        self,
        *,
        requests_per_minute: int | None = None,
        storage_mb: int | None = None,
        concurrent_solves: int | None = None,
        name: str,
        idempotency_key: str | None = None,
    ) -> types.Tenant:
        """It starts with no key and no data."""
        return self._reply(
            Call(
                "POST",
                "/v1/admin/tenants",
                body={
                    "requests_per_minute": requests_per_minute,
                    "storage_mb": storage_mb,
                    "concurrent_solves": concurrent_solves,
                    "name": name,
                },
                idempotency_key=idempotency_key,
            ),
            types.Tenant,
        )

    def list_tenants(self, *, page_size: int | None = None, after: str | None = None) -> Iterator[types.Tenant]:
        """By name.

        page_size: How many to fetch at a time. All of them come, whatever it is.

        after: The page before's `next`.
        """
        return self._items(
            Call("GET", "/v1/admin/tenants", query={"limit": page_size, "after": after}), types.Tenant, "tenants"
        )

    def get_tenant(self, tenant: str) -> types.Tenant:
        """With the limits that apply to it."""
        return self._reply(Call("GET", "/v1/admin/tenants/{tenant}", ids={"tenant": tenant}), types.Tenant)

    def update_tenant(
        self,
        tenant: str,
        *,
        requests_per_minute: int | Unset | None = UNSET,
        storage_mb: int | Unset | None = UNSET,
        concurrent_solves: int | Unset | None = UNSET,
        idempotency_key: str | None = None,
    ) -> types.Tenant:
        """Sets its limits, from its next request on."""
        return self._reply(
            Call(
                "PATCH",
                "/v1/admin/tenants/{tenant}",
                ids={"tenant": tenant},
                body={
                    "requests_per_minute": requests_per_minute,
                    "storage_mb": storage_mb,
                    "concurrent_solves": concurrent_solves,
                },
                idempotency_key=idempotency_key,
            ),
            types.Tenant,
        )

    def delete_tenant(self, tenant: str) -> None:
        """Deletes its keys, its usage and its collections, with all that was derived from them."""
        self._send(Call("DELETE", "/v1/admin/tenants/{tenant}", ids={"tenant": tenant}))

    def get_tenant_usage(self, tenant: str, *, since: str | None = None) -> types.Usage:
        """Its limits, what it stores, and its calls by day.

        since: The first day to count. By default the first of this month.
        """
        return self._reply(
            Call("GET", "/v1/admin/tenants/{tenant}/usage", ids={"tenant": tenant}, query={"since": since}), types.Usage
        )

    def create_key(self, tenant: str, *, idempotency_key: str | None = None) -> types.NewKey:
        """Only the key's hash is kept."""
        return self._reply(
            Call("POST", "/v1/admin/tenants/{tenant}/keys", ids={"tenant": tenant}, idempotency_key=idempotency_key),
            types.NewKey,
        )

    def list_keys(self, tenant: str, *, page_size: int | None = None, after: str | None = None) -> Iterator[types.Key]:
        """Oldest first.

        page_size: How many to fetch at a time. All of them come, whatever it is.

        after: The page before's `next`.
        """
        return self._items(
            Call(
                "GET",
                "/v1/admin/tenants/{tenant}/keys",
                ids={"tenant": tenant},
                query={"limit": page_size, "after": after},
            ),
            types.Key,
            "keys",
        )

    def revoke_key(self, tenant: str, key: str) -> None:
        """The key stops working at once."""
        self._send(Call("DELETE", "/v1/admin/tenants/{tenant}/keys/{key}", ids={"tenant": tenant, "key": key}))


class AsyncOperations(AsyncTransport):
    async def summarize_text(
        self,
        *,
        method: str | None = None,
        query: str | None = None,
        strategy: str | None = None,
        max_words: int | None = None,
        max_sentences: int | None = None,
        ratio: float | None = None,
        time_budget_ms: int | None = None,
        exploration: str | None = None,
        all_scores: bool | None = None,
        readable: bool | None = None,
        compress: bool | None = None,
        reasons: bool | None = None,
        concepts: bool | None = None,
        paql: str | None = None,
        inputs: types.Inputs | Mapping[str, Any] | None = None,
        brief: bool | None = None,
        offset_unit: str | None = None,
        intent: str | None = None,
        examples: Sequence[types.Example | Mapping[str, Any]] | None = None,
        text: str | None = None,
        texts: Sequence[str] | None = None,
        name: str | None = None,
        file: File | None = None,
    ) -> types.Summary:
        """A summary of a text, of several or of a file, in one call. Nothing is kept.

        method: One of those in docs/methods.md. By default the one saved with the intent's PaQL, or else
        `auto`.

        query: A question, or some words, that the summary should answer. It takes the place of the intent's.

        strategy: `auto` (the default), `direct`, `reduced` or `sketchrefine`.

        ratio: Most sentences, as a share of those in the documents, but at least one.

        time_budget_ms: Answer within this time. A round of feedback has 500 by default; other searches end
        after a number of steps.

        exploration: For `sherlock`: `joint`, `active` or `positive` takes the concepts to rate from a second
        solve.

        all_scores: Give every sentence's merit, in `scores`.

        readable: A sentence that opens with \"It\" or \"However\" comes only with the one before. Under `auto`,
        examples decide.

        compress: Shorten English sentences by deletion. `max_words` then counts the words that are kept.

        reasons: false saves the time for `concepts` and for each sentence's `why`, which are then empty.

        concepts: false saves the time for `concepts` alone.

        paql: PaQL to run instead of the generated or saved one. It is never relaxed.

        inputs: An earlier summary's. The request's other fields override it.

        brief: Leave out all that explains a summary: its PaQL, inputs, concepts and reasons.

        offset_unit: One of `codepoint`, `utf16`. What `start` and `end` count. The default is `codepoint`, and
        `utf16` suits JavaScript, Java and C#.

        intent: A saved intent, or one of any of your collections.

        examples: In place of an intent. Each has a `text`.

        texts: The reply is one summary of them all. A sentence's `document` is its text's position, as in
        `\"0\"`.

        name: For a `text` or a file. The file's own by default.

        file: A PDF, Word file, scan or other document.
        """
        return await self._reply(
            Call(
                "POST",
                "/v1/summarize",
                body={
                    "method": method,
                    "query": query,
                    "strategy": strategy,
                    "max_words": max_words,
                    "max_sentences": max_sentences,
                    "ratio": ratio,
                    "time_budget_ms": time_budget_ms,
                    "exploration": exploration,
                    "all_scores": all_scores,
                    "readable": readable,
                    "compress": compress,
                    "reasons": reasons,
                    "concepts": concepts,
                    "paql": paql,
                    "inputs": inputs,
                    "brief": brief,
                    "offset_unit": offset_unit,
                    "intent": intent,
                    "examples": examples,
                    "text": text,
                    "texts": texts,
                    "name": name,
                },
                file=file,
            ),
            types.Summary,
        )

    async def summarize_each(
        self,
        *,
        method: str | None = None,
        query: str | None = None,
        strategy: str | None = None,
        max_words: int | None = None,
        max_sentences: int | None = None,
        ratio: float | None = None,
        time_budget_ms: int | None = None,
        exploration: str | None = None,
        all_scores: bool | None = None,
        readable: bool | None = None,
        compress: bool | None = None,
        reasons: bool | None = None,
        concepts: bool | None = None,
        paql: str | None = None,
        inputs: types.Inputs | Mapping[str, Any] | None = None,
        brief: bool | None = None,
        offset_unit: str | None = None,
        intent: str | None = None,
        examples: Sequence[types.Example | Mapping[str, Any]] | None = None,
        texts: Sequence[str],
    ) -> types.TextResults:
        """A summary of each of many texts, just as if it had been sent alone. Nothing is kept.

        method: One of those in docs/methods.md. By default the one saved with the intent's PaQL, or else
        `auto`.

        query: A question, or some words, that the summary should answer. It takes the place of the intent's.

        strategy: `auto` (the default), `direct`, `reduced` or `sketchrefine`.

        ratio: Most sentences, as a share of those in the documents, but at least one.

        time_budget_ms: Answer within this time. A round of feedback has 500 by default; other searches end
        after a number of steps.

        exploration: For `sherlock`: `joint`, `active` or `positive` takes the concepts to rate from a second
        solve.

        all_scores: Give every sentence's merit, in `scores`.

        readable: A sentence that opens with \"It\" or \"However\" comes only with the one before. Under `auto`,
        examples decide.

        compress: Shorten English sentences by deletion. `max_words` then counts the words that are kept.

        reasons: false saves the time for `concepts` and for each sentence's `why`, which are then empty.

        concepts: false saves the time for `concepts` alone.

        paql: PaQL to run instead of the generated or saved one. It is never relaxed.

        inputs: An earlier summary's. The request's other fields override it.

        brief: Leave out all that explains a summary: its PaQL, inputs, concepts and reasons.

        offset_unit: One of `codepoint`, `utf16`. What `start` and `end` count. The default is `codepoint`, and
        `utf16` suits JavaScript, Java and C#.

        intent: A saved intent, or one of any of your collections.

        examples: In place of an intent. Each has a `text`.
        """
        return await self._reply(
            Call(
                "POST",
                "/v1/summarize/each",
                body={
                    "method": method,
                    "query": query,
                    "strategy": strategy,
                    "max_words": max_words,
                    "max_sentences": max_sentences,
                    "ratio": ratio,
                    "time_budget_ms": time_budget_ms,
                    "exploration": exploration,
                    "all_scores": all_scores,
                    "readable": readable,
                    "compress": compress,
                    "reasons": reasons,
                    "concepts": concepts,
                    "paql": paql,
                    "inputs": inputs,
                    "brief": brief,
                    "offset_unit": offset_unit,
                    "intent": intent,
                    "examples": examples,
                    "texts": texts,
                },
            ),
            types.TextResults,
        )

    async def create_collection(self, *, name: str, idempotency_key: str | None = None) -> types.Collection:
        """A collection holds similar documents, which share a topic model."""
        return await self._reply(
            Call("POST", "/v1/collections", body={"name": name}, idempotency_key=idempotency_key), types.Collection
        )

    def list_collections(
        self, *, page_size: int | None = None, after: str | None = None
    ) -> AsyncIterator[types.Collection]:
        """Oldest first.

        page_size: How many to fetch at a time. All of them come, whatever it is.

        after: The page before's `next`.
        """
        return self._items(
            Call("GET", "/v1/collections", query={"limit": page_size, "after": after}), types.Collection, "collections"
        )

    async def get_collection(self, collection: str) -> types.CollectionWithState:
        """Reports how far analysis has come. It also starts the topic model's training, so upload first and poll
        after.
        """
        return await self._reply(
            Call("GET", "/v1/collections/{collection}", ids={"collection": collection}), types.CollectionWithState
        )

    async def update_collection(
        self, collection: str, *, name: str, idempotency_key: str | None = None
    ) -> types.Collection:
        """Renames it."""
        return await self._reply(
            Call(
                "PATCH",
                "/v1/collections/{collection}",
                ids={"collection": collection},
                body={"name": name},
                idempotency_key=idempotency_key,
            ),
            types.Collection,
        )

    async def delete_collection(self, collection: str) -> None:
        """Deletes its documents, analysis, topic models, intents and jobs too. Saved intents stay."""
        await self._send(Call("DELETE", "/v1/collections/{collection}", ids={"collection": collection}))

    async def create_document(
        self,
        collection: str,
        *,
        name: str | None = None,
        text: str | None = None,
        html: str | None = None,
        sentences: Sequence[str] | None = None,
        metadata: dict[str, Any] | None = None,
        file: File | None = None,
        wait_s: float | None = None,
        idempotency_key: str | None = None,
    ) -> types.Document:
        """Answers once the document is durable, and analyzes it in the background.

        The same name and text again returns the document that is already there, with the new original and
        metadata.

        text: Plain text, kept exactly.

        sentences: Never split again or filtered.

        metadata: Your own JSON, such as an id, which comes back with the document and beside its results.

        file: A PDF, Word file, scan or other document.

        wait_s: How long to wait for OCR before answering 202 with a `scan`.
        """
        return await self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/documents",
                ids={"collection": collection},
                query={"wait_s": wait_s},
                body={"name": name, "text": text, "html": html, "sentences": sentences, "metadata": metadata},
                file=file,
                idempotency_key=idempotency_key,
            ),
            types.Document,
        )

    def list_documents(
        self, collection: str, *, page_size: int | None = None, after: str | None = None
    ) -> AsyncIterator[types.Document]:
        """Oldest first.

        page_size: How many to fetch at a time. All of them come, whatever it is.

        after: The page before's `next`.
        """
        return self._items(
            Call(
                "GET",
                "/v1/collections/{collection}/documents",
                ids={"collection": collection},
                query={"limit": page_size, "after": after},
            ),
            types.Document,
            "documents",
        )

    async def get_document(
        self, collection: str, document: str, *, offset_unit: str | None = None
    ) -> types.DocumentWithContent:
        """The text and its sentences, whose indexes make up an example.

        offset_unit: One of `codepoint`, `utf16`. What `start` and `end` count. `utf16` suits JavaScript, Java
        and C#.
        """
        return await self._reply(
            Call(
                "GET",
                "/v1/collections/{collection}/documents/{document}",
                ids={"collection": collection, "document": document},
                query={"offset_unit": offset_unit},
            ),
            types.DocumentWithContent,
        )

    async def replace_document(
        self,
        collection: str,
        document: str,
        *,
        name: str | None = None,
        text: str | None = None,
        html: str | None = None,
        sentences: Sequence[str] | None = None,
        metadata: dict[str, Any] | None = None,
        file: File | None = None,
        wait_s: float | None = None,
        idempotency_key: str | None = None,
    ) -> types.Document:
        """Stores a document and deletes this one in one step. If the new one is refused, the old one stays.

        Sentence indexes may have moved, so the new document has a new id, unless name and content are
        unchanged. Examples and verdicts are carried over where their sentences are still there.

        text: Plain text, kept exactly.

        sentences: Never split again or filtered.

        metadata: Your own JSON, such as an id, which comes back with the document and beside its results.

        file: A PDF, Word file, scan or other document.

        wait_s: How long to wait for OCR before answering 202 with a `scan`.
        """
        return await self._reply(
            Call(
                "PUT",
                "/v1/collections/{collection}/documents/{document}",
                ids={"collection": collection, "document": document},
                query={"wait_s": wait_s},
                body={"name": name, "text": text, "html": html, "sentences": sentences, "metadata": metadata},
                file=file,
                idempotency_key=idempotency_key,
            ),
            types.Document,
        )

    async def delete_document(self, collection: str, document: str) -> None:
        """Deletes its analysis too. Intents lose its example and the verdicts on it, go on, and say so."""
        await self._send(
            Call(
                "DELETE",
                "/v1/collections/{collection}/documents/{document}",
                ids={"collection": collection, "document": document},
            )
        )

    def get_original(self, collection: str, document: str) -> AsyncIterator[bytes]:
        """The file as it was uploaded."""
        return self._download(
            Call(
                "GET",
                "/v1/collections/{collection}/documents/{document}/original",
                ids={"collection": collection, "document": document},
            )
        )

    def highlight_document(
        self,
        collection: str,
        document: str,
        *,
        groups: Sequence[types.NewHighlightGroup | Mapping[str, Any]],
        idempotency_key: str | None = None,
    ) -> AsyncIterator[bytes]:
        """The document's file with these sentences highlighted. Nothing is stored.

        A PDF or a picture comes back as a PDF, and a Word file as a Word file. Anything else, and a file that
        cannot take the highlights, comes back as a page of HTML, which starts with `<!doctype html>`.
        """
        return self._download(
            Call(
                "POST",
                "/v1/collections/{collection}/documents/{document}/highlighted",
                ids={"collection": collection, "document": document},
                body={"groups": groups},
                idempotency_key=idempotency_key,
            )
        )

    def picture_of_page(
        self, collection: str, document: str, *, page: int, sentences: Sequence[int], idempotency_key: str | None = None
    ) -> AsyncIterator[bytes]:
        """One page of a PDF or a scan as it looks, as a PNG picture.

        sentences: The indexes of those to highlight.
        """
        return self._download(
            Call(
                "POST",
                "/v1/collections/{collection}/documents/{document}/picture",
                ids={"collection": collection, "document": document},
                body={"page": page, "sentences": sentences},
                idempotency_key=idempotency_key,
            )
        )

    async def reread_document(
        self, collection: str, document: str, *, wait_s: float | None = None, idempotency_key: str | None = None
    ) -> types.Document:
        """Replaces it with a new reading of its own file, which a later version may read better.

        wait_s: How long to wait for OCR before answering 202 with a `scan`.
        """
        return await self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/documents/{document}/reread",
                ids={"collection": collection, "document": document},
                query={"wait_s": wait_s},
                idempotency_key=idempotency_key,
            ),
            types.Document,
        )

    async def summarize_documents(
        self,
        collection: str,
        *,
        method: str | None = None,
        query: str | None = None,
        strategy: str | None = None,
        max_words: int | None = None,
        max_sentences: int | None = None,
        ratio: float | None = None,
        time_budget_ms: int | None = None,
        exploration: str | None = None,
        all_scores: bool | None = None,
        readable: bool | None = None,
        compress: bool | None = None,
        reasons: bool | None = None,
        concepts: bool | None = None,
        paql: str | None = None,
        inputs: types.Inputs | Mapping[str, Any] | None = None,
        brief: bool | None = None,
        offset_unit: str | None = None,
        documents: Sequence[str] | None = None,
        intent: str | None = None,
    ) -> types.Summary:
        """While the collection is analyzing, this waits for the documents that it needs, and no others.

        method: One of those in docs/methods.md. By default the one saved with the intent's PaQL, or else
        `auto`.

        query: A question, or some words, that the summary should answer. It takes the place of the intent's.

        strategy: `auto` (the default), `direct`, `reduced` or `sketchrefine`.

        ratio: Most sentences, as a share of those in the documents, but at least one.

        time_budget_ms: Answer within this time. A round of feedback has 500 by default; other searches end
        after a number of steps.

        exploration: For `sherlock`: `joint`, `active` or `positive` takes the concepts to rate from a second
        solve.

        all_scores: Give every sentence's merit, in `scores`.

        readable: A sentence that opens with \"It\" or \"However\" comes only with the one before. Under `auto`,
        examples decide.

        compress: Shorten English sentences by deletion. `max_words` then counts the words that are kept.

        reasons: false saves the time for `concepts` and for each sentence's `why`, which are then empty.

        concepts: false saves the time for `concepts` alone.

        paql: PaQL to run instead of the generated or saved one. It is never relaxed.

        inputs: An earlier summary's. The request's other fields override it.

        brief: Leave out all that explains a summary: its PaQL, inputs, concepts and reasons.

        offset_unit: One of `codepoint`, `utf16`. What `start` and `end` count. The default is `codepoint`, and
        `utf16` suits JavaScript, Java and C#.

        documents: Ids. The reply is one summary of them all. Without this, `paql` ranges over the whole
        collection.
        """
        return await self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/summaries",
                ids={"collection": collection},
                body={
                    "method": method,
                    "query": query,
                    "strategy": strategy,
                    "max_words": max_words,
                    "max_sentences": max_sentences,
                    "ratio": ratio,
                    "time_budget_ms": time_budget_ms,
                    "exploration": exploration,
                    "all_scores": all_scores,
                    "readable": readable,
                    "compress": compress,
                    "reasons": reasons,
                    "concepts": concepts,
                    "paql": paql,
                    "inputs": inputs,
                    "brief": brief,
                    "offset_unit": offset_unit,
                    "documents": documents,
                    "intent": intent,
                },
            ),
            types.Summary,
        )

    def export_summary(
        self,
        collection: str,
        *,
        inputs: types.Inputs | Mapping[str, Any],
        paql: str | None = None,
        format: str | None = None,
        idempotency_key: str | None = None,
    ) -> AsyncIterator[bytes]:
        """Makes a summary again from its `inputs` and `paql`, and gives it as the command line writes it.

        inputs: The summary's.

        paql: The summary's.

        format: One of `markdown`, `csv`, `json`.
        """
        return self._download(
            Call(
                "POST",
                "/v1/collections/{collection}/summaries/export",
                ids={"collection": collection},
                body={"inputs": inputs, "paql": paql, "format": format},
                idempotency_key=idempotency_key,
            )
        )

    async def create_job(
        self,
        collection: str,
        *,
        method: str | None = None,
        query: str | None = None,
        strategy: str | None = None,
        max_words: int | None = None,
        max_sentences: int | None = None,
        ratio: float | None = None,
        time_budget_ms: int | None = None,
        exploration: str | None = None,
        all_scores: bool | None = None,
        readable: bool | None = None,
        compress: bool | None = None,
        reasons: bool | None = None,
        concepts: bool | None = None,
        intent: str | None = None,
        intents: Sequence[str] | None = None,
        revision: int | None = None,
        documents: Sequence[str] | None = None,
        paql: str | None = None,
        reuse: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Job:
        """Starts a summary of each document. Later changes to the intent or the topic model do not affect it.

        method: One of those in docs/methods.md. By default the one saved with the intent's PaQL, or else
        `auto`.

        query: A question, or some words, that the summary should answer. It takes the place of the intent's.

        strategy: `auto` (the default), `direct`, `reduced` or `sketchrefine`.

        ratio: Most sentences, as a share of those in the documents, but at least one.

        time_budget_ms: Answer within this time. A round of feedback has 500 by default; other searches end
        after a number of steps.

        exploration: For `sherlock`: `joint`, `active` or `positive` takes the concepts to rate from a second
        solve.

        all_scores: Give every sentence's merit, in `scores`.

        readable: A sentence that opens with \"It\" or \"However\" comes only with the one before. Under `auto`,
        examples decide.

        compress: Shorten English sentences by deletion. `max_words` then counts the words that are kept.

        reasons: false saves the time for `concepts` and for each sentence's `why`, which are then empty.

        concepts: false saves the time for `concepts` alone.

        intents: Ids, in place of `intent`. The job is then a table, with a result for each document and intent.

        revision: The intent's. By default the latest.

        documents: Ids. By default, all that the collection has now except, outside a table, the intent's
        examples.

        paql: PaQL to run for each document instead of the generated or saved one. It is never relaxed.

        reuse: true gives you an earlier job, if one is `done` without errors and its results would all be the
        same now.
        """
        return await self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/jobs",
                ids={"collection": collection},
                body={
                    "method": method,
                    "query": query,
                    "strategy": strategy,
                    "max_words": max_words,
                    "max_sentences": max_sentences,
                    "ratio": ratio,
                    "time_budget_ms": time_budget_ms,
                    "exploration": exploration,
                    "all_scores": all_scores,
                    "readable": readable,
                    "compress": compress,
                    "reasons": reasons,
                    "concepts": concepts,
                    "intent": intent,
                    "intents": intents,
                    "revision": revision,
                    "documents": documents,
                    "paql": paql,
                    "reuse": reuse,
                },
                idempotency_key=idempotency_key,
            ),
            types.Job,
        )

    def list_jobs(
        self, collection: str, *, page_size: int | None = None, after: str | None = None
    ) -> AsyncIterator[types.Job]:
        """Oldest first.

        page_size: How many to fetch at a time. All of them come, whatever it is.

        after: The page before's `next`.
        """
        return self._items(
            Call(
                "GET",
                "/v1/collections/{collection}/jobs",
                ids={"collection": collection},
                query={"limit": page_size, "after": after},
            ),
            types.Job,
            "jobs",
        )

    async def get_job(self, collection: str, job: str, *, wait_s: float | None = None) -> types.Job:
        """Its state and progress.

        wait_s: How long to wait for it to end.
        """
        return await self._reply(
            Call(
                "GET",
                "/v1/collections/{collection}/jobs/{job}",
                ids={"collection": collection, "job": job},
                query={"wait_s": wait_s},
            ),
            types.Job,
        )

    async def delete_job(self, collection: str, job: str) -> None:
        """Stops it, and deletes its results."""
        await self._send(
            Call("DELETE", "/v1/collections/{collection}/jobs/{job}", ids={"collection": collection, "job": job})
        )

    async def cancel_job(self, collection: str, job: str, *, idempotency_key: str | None = None) -> types.Job:
        """Stops it, and keeps the results so far. A job that has ended stays as it is."""
        return await self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/jobs/{job}/cancel",
                ids={"collection": collection, "job": job},
                idempotency_key=idempotency_key,
            ),
            types.Job,
        )

    def list_results(
        self,
        collection: str,
        job: str,
        *,
        wait_s: float | None = None,
        brief: bool | None = None,
        offset_unit: str | None = None,
        page_size: int | None = None,
        after: str | None = None,
    ) -> AsyncIterator[types.Result]:
        """By position. A page ends early, with a `next`, once its results take about 3 MB as they are stored.

        While the job runs, they end before the first document that has none yet.

        wait_s: How long to wait for a result, a new `state` or a new `reason`.

        brief: Leave out all that explains a summary: its PaQL, inputs, concepts and reasons.

        offset_unit: One of `codepoint`, `utf16`. What `start` and `end` count. `utf16` suits JavaScript, Java
        and C#.

        page_size: How many to fetch at a time. All of them come, whatever it is.

        after: The page before's `next`.
        """
        return self._items(
            Call(
                "GET",
                "/v1/collections/{collection}/jobs/{job}/results",
                ids={"collection": collection, "job": job},
                query={
                    "wait_s": wait_s,
                    "brief": brief,
                    "offset_unit": offset_unit,
                    "limit": page_size,
                    "after": after,
                },
            ),
            types.Result,
            "results",
        )

    def export_job(
        self,
        collection: str,
        job: str,
        *,
        format: str | None = None,
        order: str | None = None,
        examples: bool | None = None,
        offset_unit: str | None = None,
    ) -> AsyncIterator[bytes]:
        """All its results as one file, once it has ended. A line of `jsonl` is a result.

        `xlsx` and `html` are a review table, with a row for each document. So are the other formats if the job
        has `intents`. If not, a row of `csv` is a sentence.

        format: One of `jsonl`, `json`, `csv`, `markdown`, `xlsx`, `html`.

        order: One of `position`, `most_confident`, `least_confident`.

        examples: End with the intent's examples, marked as such.

        offset_unit: One of `codepoint`, `utf16`. What `start` and `end` count. `utf16` suits JavaScript, Java
        and C#.
        """
        return self._download(
            Call(
                "GET",
                "/v1/collections/{collection}/jobs/{job}/export",
                ids={"collection": collection, "job": job},
                query={"format": format, "order": order, "examples": examples, "offset_unit": offset_unit},
            )
        )

    async def create_documents(
        self,
        collection: str,
        *,
        documents: Sequence[types.NewDocument | Mapping[str, Any]] | None = None,
        name: str | None = None,
        text_column: str | None = None,
        name_column: str | None = None,
        sheet: str | None = None,
        file: File | None = None,
        idempotency_key: str | None = None,
    ) -> types.AddedDocuments:
        """Adds a document for each row of a file, or for each item of a list. A bad one does not stop the others.

        A row's other columns are its `metadata`. The same file again returns the documents that are already
        there. If it is unclear which column has the text, the problem's `columns` lists them all.

        name: What the documents' names start with. The file's own by default.

        text_column: The column with the text, in any case. By default, the only column of prose.

        name_column: The column whose values end the documents' names. By default one of ids, or else the rows
        are numbered.

        sheet: A workbook's. By default, the first that has a column for the text.

        file: CSV, TSV, JSON Lines or XLSX.
        """
        return await self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/documents/bulk",
                ids={"collection": collection},
                body={
                    "documents": documents,
                    "name": name,
                    "text_column": text_column,
                    "name_column": name_column,
                    "sheet": sheet,
                },
                file=file,
                idempotency_key=idempotency_key,
            ),
            types.AddedDocuments,
        )

    async def list_scans(self, collection: str) -> types.Scans:
        """Those that are being read, and those that ended in the last day. Oldest first."""
        return await self._reply(
            Call("GET", "/v1/collections/{collection}/scans", ids={"collection": collection}), types.Scans
        )

    async def create_intent(
        self,
        collection: str,
        *,
        name: str | None = None,
        examples: Sequence[types.Example | Mapping[str, Any]] | None = None,
        query: str | None = None,
        preset: str | None = None,
        value_kind: str | None = None,
        wait: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Intent:
        """Stores it, and then waits for its examples' analysis and for the topic model, from which its PaQL is
        written.

        name: It need not be unique. In a change, null removes it.

        examples: One per document. With none, summaries are generic.

        query: A question, or some words, that summaries should answer. In a change, null removes it.

        preset: A ready-made column to start from, such as `contracts/Governing Law`. In a change, null removes
        it.

        value_kind: One of `date`, `duration`, `amount`, `number`, `percentage`, `text`, `list`, `label`. The
        kind of its values. By default it is inferred from the examples' values, or from the question.

        wait: false answers as soon as it is stored, with an empty `paql` if that needs analysis.
        """
        return await self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/intents",
                ids={"collection": collection},
                query={"wait": wait},
                body={"name": name, "examples": examples, "query": query, "preset": preset, "value_kind": value_kind},
                idempotency_key=idempotency_key,
            ),
            types.Intent,
        )

    def list_intents(
        self, collection: str, *, page_size: int | None = None, after: str | None = None
    ) -> AsyncIterator[types.Intent]:
        """Each at its latest revision, oldest first.

        page_size: How many to fetch at a time. All of them come, whatever it is.

        after: The page before's `next`.
        """
        return self._items(
            Call(
                "GET",
                "/v1/collections/{collection}/intents",
                ids={"collection": collection},
                query={"limit": page_size, "after": after},
            ),
            types.Intent,
            "intents",
        )

    async def get_intent(self, collection: str, intent: str, *, revision: int | None = None) -> types.Intent:
        """A revision changes only to get its PaQL, and to lose what a deleted document gave it.

        revision: The latest by default.
        """
        return await self._reply(
            Call(
                "GET",
                "/v1/collections/{collection}/intents/{intent}",
                ids={"collection": collection, "intent": intent},
                query={"revision": revision},
            ),
            types.Intent,
        )

    async def update_intent(
        self,
        collection: str,
        intent: str,
        *,
        name: str | Unset | None = UNSET,
        examples: Sequence[types.Example | Mapping[str, Any]] | Unset | None = UNSET,
        query: str | Unset | None = UNSET,
        preset: str | Unset | None = UNSET,
        value_kind: str | Unset | None = UNSET,
        paql: str | Unset | None = UNSET,
        method: str | Unset | None = UNSET,
        topic_model: int | Unset | None = UNSET,
        seen_revision: int | Unset | None = UNSET,
        wait: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Intent:
        """Makes a new revision.

        name: It need not be unique. In a change, null removes it.

        examples: One per document. With none, summaries are generic.

        query: A question, or some words, that summaries should answer. In a change, null removes it.

        preset: A ready-made column to start from, such as `contracts/Governing Law`. In a change, null removes
        it.

        value_kind: One of `date`, `duration`, `amount`, `number`, `percentage`, `text`, `list`, `label`. The
        kind of its values. By default it is inferred from the examples' values, or from the question.

        paql: Your own PaQL, for every document. null goes back to the generated one.

        method: The method that your PaQL was written for, which summaries then use by default. It goes when the
        PaQL does.

        topic_model: Moves the intent to this version of the topic model.

        seen_revision: The intent's `revision` when you last saw it. If someone has since changed what you
        change, you get a 409.

        wait: false answers as soon as it is stored, with an empty `paql` if that needs analysis.
        """
        return await self._reply(
            Call(
                "PATCH",
                "/v1/collections/{collection}/intents/{intent}",
                ids={"collection": collection, "intent": intent},
                query={"wait": wait},
                body={
                    "name": name,
                    "examples": examples,
                    "query": query,
                    "preset": preset,
                    "value_kind": value_kind,
                    "paql": paql,
                    "method": method,
                    "topic_model": topic_model,
                    "seen_revision": seen_revision,
                },
                idempotency_key=idempotency_key,
            ),
            types.Intent,
        )

    async def delete_intent(self, collection: str, intent: str) -> None:
        """Deletes all its revisions."""
        await self._send(
            Call(
                "DELETE",
                "/v1/collections/{collection}/intents/{intent}",
                ids={"collection": collection, "intent": intent},
            )
        )

    async def export_intent(self, collection: str, intent: str) -> types.IntentFile:
        """One file, which holds the full text of the examples' documents. It is a body for `POST /v1/intents`."""
        return await self._reply(
            Call(
                "GET",
                "/v1/collections/{collection}/intents/{intent}/export",
                ids={"collection": collection, "intent": intent},
            ),
            types.IntentFile,
        )

    async def get_report(self, collection: str, intent: str) -> types.Report:
        """How far the intent's examples can be trusted, and which of this collection's documents to summarize
        next.
        """
        return await self._reply(
            Call(
                "GET",
                "/v1/collections/{collection}/intents/{intent}/report",
                ids={"collection": collection, "intent": intent},
            ),
            types.Report,
        )

    async def match_quotes(
        self, collection: str, document: str, *, quotes: Sequence[str], idempotency_key: str | None = None
    ) -> types.Matches:
        """Shows what quotes would come to as an example, and keeps nothing.

        quotes: Passages of the document, or your own words.
        """
        return await self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/documents/{document}/matches",
                ids={"collection": collection, "document": document},
                body={"quotes": quotes},
                idempotency_key=idempotency_key,
            ),
            types.Matches,
        )

    async def update_example(
        self,
        collection: str,
        intent: str,
        document: str,
        *,
        sentences: Sequence[int] | Unset | None = UNSET,
        quotes: Sequence[str] | Unset | None = UNSET,
        add: Sequence[int] | Unset | None = UNSET,
        remove: Sequence[int] | Unset | None = UNSET,
        value: str | Unset | None = UNSET,
        seen_revision: int | Unset | None = UNSET,
        idempotency_key: str | None = None,
    ) -> types.Intent:
        """Makes a new revision, in which the other examples are as they were. Only `quotes` wait for analysis.

        sentences: Indexes. An empty list says \"nothing here\".

        quotes: Passages of the document, which may be lightly reworded.

        add: Indexes to choose as well. If there is no example yet, they make one.

        remove: Indexes to choose no longer. An example that loses its last sentence goes.

        value: The example's value. Alone, it sets the whole example, and Likewise finds where the document says
        it.

        seen_revision: The intent's `revision` when you last saw it. If someone has since changed what you
        change, you get a 409.
        """
        return await self._reply(
            Call(
                "PATCH",
                "/v1/collections/{collection}/intents/{intent}/examples/{document}",
                ids={"collection": collection, "intent": intent, "document": document},
                body={
                    "sentences": sentences,
                    "quotes": quotes,
                    "add": add,
                    "remove": remove,
                    "value": value,
                    "seen_revision": seen_revision,
                },
                idempotency_key=idempotency_key,
            ),
            types.Intent,
        )

    async def delete_example(
        self, collection: str, intent: str, document: str, *, seen_revision: int | None = None
    ) -> types.Intent:
        """Makes a new revision without it. The document stays.

        seen_revision: The intent's `revision` when you last saw it. If someone has since changed what you
        change, you get a 409.
        """
        return await self._reply(
            Call(
                "DELETE",
                "/v1/collections/{collection}/intents/{intent}/examples/{document}",
                ids={"collection": collection, "intent": intent, "document": document},
                query={"seen_revision": seen_revision},
            ),
            types.Intent,
        )

    async def update_saved_example(
        self,
        saved_intent: str,
        document: str,
        *,
        sentences: Sequence[int] | Unset | None = UNSET,
        quotes: Sequence[str] | Unset | None = UNSET,
        add: Sequence[int] | Unset | None = UNSET,
        remove: Sequence[int] | Unset | None = UNSET,
        value: str | Unset | None = UNSET,
        seen_revision: int | Unset | None = UNSET,
        idempotency_key: str | None = None,
    ) -> types.Intent:
        """As for any intent. A new example's document may be in any of your collections, and is copied.

        sentences: Indexes. An empty list says \"nothing here\".

        quotes: Passages of the document, which may be lightly reworded.

        add: Indexes to choose as well. If there is no example yet, they make one.

        remove: Indexes to choose no longer. An example that loses its last sentence goes.

        value: The example's value. Alone, it sets the whole example, and Likewise finds where the document says
        it.

        seen_revision: The intent's `revision` when you last saw it. If someone has since changed what you
        change, you get a 409.
        """
        return await self._reply(
            Call(
                "PATCH",
                "/v1/intents/{saved_intent}/examples/{document}",
                ids={"saved_intent": saved_intent, "document": document},
                body={
                    "sentences": sentences,
                    "quotes": quotes,
                    "add": add,
                    "remove": remove,
                    "value": value,
                    "seen_revision": seen_revision,
                },
                idempotency_key=idempotency_key,
            ),
            types.Intent,
        )

    async def delete_saved_example(
        self, saved_intent: str, document: str, *, seen_revision: int | None = None
    ) -> types.Intent:
        """Makes a new revision without it, and deletes the intent's copy of the document.

        seen_revision: The intent's `revision` when you last saw it. If someone has since changed what you
        change, you get a 409.
        """
        return await self._reply(
            Call(
                "DELETE",
                "/v1/intents/{saved_intent}/examples/{document}",
                ids={"saved_intent": saved_intent, "document": document},
                query={"seen_revision": seen_revision},
            ),
            types.Intent,
        )

    async def get_table(
        self,
        collection: str,
        *,
        wait_s: float | None = None,
        since: int | None = None,
        first: str | None = None,
        limit: int | None = None,
        after: str | None = None,
    ) -> types.Table:
        """Its columns, and a page of its rows with at most 5,000 cells.

        Asking starts the cells that are missing. A cell is made again only when its intent or its document
        changes.

        wait_s: How long to wait until no cell is pending, or for a change.

        since: A `version` that you have, to get what changed since.

        first: The ids of the rows in sight, with commas. They are made first.

        limit: Most items in the reply.

        after: The page before's `next`.
        """
        return await self._reply(
            Call(
                "GET",
                "/v1/collections/{collection}/table",
                ids={"collection": collection},
                query={"wait_s": wait_s, "since": since, "first": first, "limit": limit, "after": after},
            ),
            types.Table,
        )

    async def update_table(
        self,
        collection: str,
        *,
        columns: Sequence[types.NewColumn | Mapping[str, Any]],
        seen_revision: int | Unset | None = UNSET,
        idempotency_key: str | None = None,
    ) -> types.Table:
        """Chooses the columns, and starts their cells. Those that failed are tried again. The reply has the first
        rows.

        columns: All of them, in their order.

        seen_revision: The table's `revision` when you last saw it. If someone has chosen other columns since,
        you get a 409.
        """
        return await self._reply(
            Call(
                "PATCH",
                "/v1/collections/{collection}/table",
                ids={"collection": collection},
                body={"columns": columns, "seen_revision": seen_revision},
                idempotency_key=idempotency_key,
            ),
            types.Table,
        )

    async def get_table_columns(self, collection: str) -> types.Columns:
        """Which intents are its columns. Unlike getting the table, this starts no work."""
        return await self._reply(
            Call("GET", "/v1/collections/{collection}/table/columns", ids={"collection": collection}), types.Columns
        )

    async def get_column_overview(self, collection: str, intent: str) -> types.Overview:
        """Its counts, its unusual cells and what its sample shows. Documents are named by their ids."""
        return await self._reply(
            Call(
                "GET",
                "/v1/collections/{collection}/table/columns/{intent}",
                ids={"collection": collection, "intent": intent},
            ),
            types.Overview,
        )

    async def draw_sample(
        self, collection: str, intent: str, *, size: int | None = None, idempotency_key: str | None = None
    ) -> types.Overview:
        """Draws cells that are found or not found, at random, in place of any earlier sample.

        size: How many cells to draw. By default 20.
        """
        return await self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/table/columns/{intent}/sample",
                ids={"collection": collection, "intent": intent},
                body={"size": size},
                idempotency_key=idempotency_key,
            ),
            types.Overview,
        )

    async def judge_sample(
        self,
        collection: str,
        intent: str,
        *,
        verdicts: Sequence[types.CellVerdict | Mapping[str, Any]],
        idempotency_key: str | None = None,
    ) -> types.Overview:
        """Says whether drawn cells are right. A verdict teaches nothing, so the other cells stay as they were
        drawn.
        """
        return await self._reply(
            Call(
                "PATCH",
                "/v1/collections/{collection}/table/columns/{intent}/sample",
                ids={"collection": collection, "intent": intent},
                body={"verdicts": verdicts},
                idempotency_key=idempotency_key,
            ),
            types.Overview,
        )

    def export_table(
        self,
        collection: str,
        *,
        columns: Sequence[types.TableColumn | Mapping[str, Any]] | None = None,
        documents: Sequence[str] | None = None,
        format: str | None = None,
        idempotency_key: str | None = None,
    ) -> AsyncIterator[bytes]:
        """The table as one file. It waits for the cells that are pending.

        columns: Jobs whose results are to be the columns. By default the table is the collection's own.

        documents: The rows' ids, in their order. By default all of the collection's, oldest first.

        format: One of `xlsx`, `csv`, `markdown`, `json`, `html`. `xlsx` by default.
        """
        return self._download(
            Call(
                "POST",
                "/v1/collections/{collection}/table/export",
                ids={"collection": collection},
                body={"columns": columns, "documents": documents, "format": format},
                idempotency_key=idempotency_key,
            )
        )

    def highlight_table(
        self,
        collection: str,
        *,
        columns: Sequence[types.TableColumn | Mapping[str, Any]] | None = None,
        documents: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> AsyncIterator[bytes]:
        """A ZIP file of the same table's documents, each with its quotes highlighted in a colour for each column.

        columns: Jobs whose results are to be the columns. By default the table is the collection's own.

        documents: The rows' ids, in their order. By default all of the collection's, oldest first.
        """
        return self._download(
            Call(
                "POST",
                "/v1/collections/{collection}/table/highlighted",
                ids={"collection": collection},
                body={"columns": columns, "documents": documents},
                idempotency_key=idempotency_key,
            )
        )

    async def read_sheet(
        self, collection: str, *, name: str | None = None, file: File | None = None, idempotency_key: str | None = None
    ) -> types.SheetColumns:
        """Its first column names documents, and each other is a column. This stores nothing: make an intent of
        each.

        name: The file's own by default.

        file: CSV, TSV or XLSX.
        """
        return await self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/table/sheet",
                ids={"collection": collection},
                body={"name": name},
                file=file,
                idempotency_key=idempotency_key,
            ),
            types.SheetColumns,
        )

    async def add_feedback(
        self,
        collection: str,
        intent: str,
        *,
        accept: Sequence[str] | None = None,
        reject: Sequence[str] | None = None,
        accept_sentences: Sequence[types.SentenceRef | Mapping[str, Any]] | None = None,
        reject_sentences: Sequence[types.SentenceRef | Mapping[str, Any]] | None = None,
        idempotency_key: str | None = None,
    ) -> types.Intent:
        """Makes a new revision. A verdict overrules an earlier one on the same concept or sentence.

        accept: Ids from a summary's `concepts`.

        reject_sentences: Under the method `auto` these never return, and neither do their repeats.
        """
        return await self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/intents/{intent}/feedback",
                ids={"collection": collection, "intent": intent},
                body={
                    "accept": accept,
                    "reject": reject,
                    "accept_sentences": accept_sentences,
                    "reject_sentences": reject_sentences,
                },
                idempotency_key=idempotency_key,
            ),
            types.Intent,
        )

    async def get_feedback(self, collection: str, intent: str) -> types.Feedback:
        """The verdicts in force, oldest first."""
        return await self._reply(
            Call(
                "GET",
                "/v1/collections/{collection}/intents/{intent}/feedback",
                ids={"collection": collection, "intent": intent},
            ),
            types.Feedback,
        )

    async def undo_round(self, collection: str, intent: str, *, revision: int) -> types.Intent:
        """Takes back the verdicts of one call, in a new revision.

        revision: The revision that added them.
        """
        return await self._reply(
            Call(
                "DELETE",
                "/v1/collections/{collection}/intents/{intent}/feedback",
                ids={"collection": collection, "intent": intent},
                query={"revision": revision},
            ),
            types.Intent,
        )

    async def undo_verdict(self, collection: str, intent: str, verdict: str) -> types.Intent:
        """Takes back one verdict, in a new revision. One that it had overruled is in force again."""
        return await self._reply(
            Call(
                "DELETE",
                "/v1/collections/{collection}/intents/{intent}/feedback/{verdict}",
                ids={"collection": collection, "intent": intent, "verdict": verdict},
            ),
            types.Intent,
        )

    async def get_topics(
        self,
        collection: str,
        *,
        version: int | None = None,
        general_labels: bool | None = None,
        intent: str | None = None,
    ) -> types.TopicModel:
        """Trains the model first if that is due.

        version: The current one by default.

        general_labels: Label each topic by a general concept from WordNet.

        intent: Give the model that this intent's summaries use here.
        """
        return await self._reply(
            Call(
                "GET",
                "/v1/collections/{collection}/topics",
                ids={"collection": collection},
                query={"version": version, "general_labels": general_labels, "intent": intent},
            ),
            types.TopicModel,
        )

    async def train_topics(
        self, collection: str, *, topic_count: int | None = None, idempotency_key: str | None = None
    ) -> types.TopicModel:
        """Trains a new version. Existing intents keep the version that they have.

        topic_count: As many as before by default, which at first is 10.
        """
        return await self._reply(
            Call(
                "POST",
                "/v1/collections/{collection}/topics",
                ids={"collection": collection},
                body={"topic_count": topic_count},
                idempotency_key=idempotency_key,
            ),
            types.TopicModel,
        )

    async def create_saved_intent(
        self,
        *,
        notice: str | None = None,
        name: str | None = None,
        query: str | None = None,
        preset: str | None = None,
        value_kind: str | None = None,
        examples: Sequence[types.Example | Mapping[str, Any]] | None = None,
        feedback: Sequence[types.StoredVerdict | Mapping[str, Any]] | None = None,
        paql: str | None = None,
        edited: bool | None = None,
        method: str | None = None,
        topic_model: types.PackedTopicModel | Mapping[str, Any] | None = None,
        keep_s: int | None = None,
        wait: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Intent:
        """It keeps its own copy of the full text of its examples' documents, which counts as storage, until it is
        deleted.

        It works on any of your collections, and outlives them. The body may be any intent's export.

        notice: For whoever opens the file. It is not kept.

        value_kind: One of `date`, `duration`, `amount`, `number`, `percentage`, `text`, `list`, `label`.

        examples: A `document` may be in any of your collections, and is copied.

        feedback: Oldest first, with those that later ones overruled.

        edited: false says that `paql` was generated, and is to be generated again.

        method: The method that your PaQL was written for.

        topic_model: If the PaQL reads topics. Without one, topics are learned from the examples' documents.

        keep_s: Borrows it: it is in no list, and is deleted so many seconds after the latest call that gave
        `keep_s`.

        wait: false answers as soon as it is stored, with an empty `paql` if that needs analysis.
        """
        return await self._reply(
            Call(
                "POST",
                "/v1/intents",
                query={"wait": wait},
                body={
                    "notice": notice,
                    "name": name,
                    "query": query,
                    "preset": preset,
                    "value_kind": value_kind,
                    "examples": examples,
                    "feedback": feedback,
                    "paql": paql,
                    "edited": edited,
                    "method": method,
                    "topic_model": topic_model,
                    "keep_s": keep_s,
                },
                idempotency_key=idempotency_key,
            ),
            types.Intent,
        )

    def list_saved_intents(
        self, *, page_size: int | None = None, after: str | None = None
    ) -> AsyncIterator[types.Intent]:
        """Each at its latest revision, oldest first. Those that are borrowed are left out.

        page_size: How many to fetch at a time. All of them come, whatever it is.

        after: The page before's `next`.
        """
        return self._items(
            Call("GET", "/v1/intents", query={"limit": page_size, "after": after}), types.Intent, "intents"
        )

    async def get_saved_intent(self, saved_intent: str, *, revision: int | None = None) -> types.Intent:
        """Its examples' text is in its export.

        revision: The latest by default.
        """
        return await self._reply(
            Call("GET", "/v1/intents/{saved_intent}", ids={"saved_intent": saved_intent}, query={"revision": revision}),
            types.Intent,
        )

    async def update_saved_intent(
        self,
        saved_intent: str,
        *,
        name: str | Unset | None = UNSET,
        examples: Sequence[types.Example | Mapping[str, Any]] | Unset | None = UNSET,
        query: str | Unset | None = UNSET,
        preset: str | Unset | None = UNSET,
        value_kind: str | Unset | None = UNSET,
        paql: str | Unset | None = UNSET,
        method: str | Unset | None = UNSET,
        topic_model: int | Unset | None = UNSET,
        seen_revision: int | Unset | None = UNSET,
        keep_s: int | Unset | None = UNSET,
        wait: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Intent:
        """Makes a new revision. The text of an example that is left out of `examples` is deleted.

        name: It need not be unique. In a change, null removes it.

        examples: One per document. With none, summaries are generic.

        query: A question, or some words, that summaries should answer. In a change, null removes it.

        preset: A ready-made column to start from, such as `contracts/Governing Law`. In a change, null removes
        it.

        value_kind: One of `date`, `duration`, `amount`, `number`, `percentage`, `text`, `list`, `label`. The
        kind of its values. By default it is inferred from the examples' values, or from the question.

        paql: Your own PaQL, for every document. null goes back to the generated one.

        method: The method that your PaQL was written for, which summaries then use by default. It goes when the
        PaQL does.

        topic_model: Moves the intent to this version of the topic model.

        seen_revision: The intent's `revision` when you last saw it. If someone has since changed what you
        change, you get a 409.

        keep_s: It lapses so many seconds from now, and is in no list. null keeps it for good. Alone, it makes
        no revision.

        wait: false answers as soon as it is stored, with an empty `paql` if that needs analysis.
        """
        return await self._reply(
            Call(
                "PATCH",
                "/v1/intents/{saved_intent}",
                ids={"saved_intent": saved_intent},
                query={"wait": wait},
                body={
                    "name": name,
                    "examples": examples,
                    "query": query,
                    "preset": preset,
                    "value_kind": value_kind,
                    "paql": paql,
                    "method": method,
                    "topic_model": topic_model,
                    "seen_revision": seen_revision,
                    "keep_s": keep_s,
                },
                idempotency_key=idempotency_key,
            ),
            types.Intent,
        )

    async def delete_saved_intent(self, saved_intent: str) -> None:
        """Deletes the text that it holds, and the jobs that used it."""
        await self._send(Call("DELETE", "/v1/intents/{saved_intent}", ids={"saved_intent": saved_intent}))

    async def export_saved_intent(self, saved_intent: str) -> types.IntentFile:
        """One file, which holds the full text of the examples' documents. It is a body for `POST /v1/intents`."""
        return await self._reply(
            Call("GET", "/v1/intents/{saved_intent}/export", ids={"saved_intent": saved_intent}), types.IntentFile
        )

    async def get_presets(self, *, question: str | None = None) -> types.Presets:
        """Columns that need no teaching. Your corrections teach them further.

        question: Only the one that is plainly the same.
        """
        return await self._reply(Call("GET", "/v1/presets", query={"question": question}), types.Presets)

    def export_collection(self, collection: str, *, originals: bool | None = None) -> AsyncIterator[bytes]:
        """As JSON Lines: its documents, its intents as they are now, their topic models and its table's columns.

        originals: Whether to include the uploaded files.
        """
        return self._download(
            Call(
                "GET",
                "/v1/collections/{collection}/export",
                ids={"collection": collection},
                query={"originals": originals},
            )
        )

    async def import_collection(
        self, file: File, *, name: str | None = None, idempotency_key: str | None = None
    ) -> types.ImportedCollection:
        """Makes a new collection from an export, in which documents and intents keep their ids. It is all or
        nothing.

        name: The exported one's by default.
        """
        return await self._reply(
            Call(
                "POST",
                "/v1/collections/import",
                query={"name": name},
                file=file,
                upload_type="application/x-ndjson",
                idempotency_key=idempotency_key,
            ),
            types.ImportedCollection,
        )

    async def get_usage(self, *, since: str | None = None) -> types.Usage:
        """The limits of the key's tenant, what it stores, and its calls by day.

        since: The first day to count. By default the first of this month.
        """
        return await self._reply(Call("GET", "/v1/usage", query={"since": since}), types.Usage)

    async def create_tenant(
        self,
        *,
        requests_per_minute: int | None = None,
        storage_mb: int | None = None,
        concurrent_solves: int | None = None,
        name: str,
        idempotency_key: str | None = None,
    ) -> types.Tenant:
        """It starts with no key and no data."""
        return await self._reply(
            Call(
                "POST",
                "/v1/admin/tenants",
                body={
                    "requests_per_minute": requests_per_minute,
                    "storage_mb": storage_mb,
                    "concurrent_solves": concurrent_solves,
                    "name": name,
                },
                idempotency_key=idempotency_key,
            ),
            types.Tenant,
        )

    def list_tenants(self, *, page_size: int | None = None, after: str | None = None) -> AsyncIterator[types.Tenant]:
        """By name.

        page_size: How many to fetch at a time. All of them come, whatever it is.

        after: The page before's `next`.
        """
        return self._items(
            Call("GET", "/v1/admin/tenants", query={"limit": page_size, "after": after}), types.Tenant, "tenants"
        )

    async def get_tenant(self, tenant: str) -> types.Tenant:
        """With the limits that apply to it."""
        return await self._reply(Call("GET", "/v1/admin/tenants/{tenant}", ids={"tenant": tenant}), types.Tenant)

    async def update_tenant(
        self,
        tenant: str,
        *,
        requests_per_minute: int | Unset | None = UNSET,
        storage_mb: int | Unset | None = UNSET,
        concurrent_solves: int | Unset | None = UNSET,
        idempotency_key: str | None = None,
    ) -> types.Tenant:
        """Sets its limits, from its next request on."""
        return await self._reply(
            Call(
                "PATCH",
                "/v1/admin/tenants/{tenant}",
                ids={"tenant": tenant},
                body={
                    "requests_per_minute": requests_per_minute,
                    "storage_mb": storage_mb,
                    "concurrent_solves": concurrent_solves,
                },
                idempotency_key=idempotency_key,
            ),
            types.Tenant,
        )

    async def delete_tenant(self, tenant: str) -> None:
        """Deletes its keys, its usage and its collections, with all that was derived from them."""
        await self._send(Call("DELETE", "/v1/admin/tenants/{tenant}", ids={"tenant": tenant}))

    async def get_tenant_usage(self, tenant: str, *, since: str | None = None) -> types.Usage:
        """Its limits, what it stores, and its calls by day.

        since: The first day to count. By default the first of this month.
        """
        return await self._reply(
            Call("GET", "/v1/admin/tenants/{tenant}/usage", ids={"tenant": tenant}, query={"since": since}), types.Usage
        )

    async def create_key(self, tenant: str, *, idempotency_key: str | None = None) -> types.NewKey:
        """Only the key's hash is kept."""
        return await self._reply(
            Call("POST", "/v1/admin/tenants/{tenant}/keys", ids={"tenant": tenant}, idempotency_key=idempotency_key),
            types.NewKey,
        )

    def list_keys(
        self, tenant: str, *, page_size: int | None = None, after: str | None = None
    ) -> AsyncIterator[types.Key]:
        """Oldest first.

        page_size: How many to fetch at a time. All of them come, whatever it is.

        after: The page before's `next`.
        """
        return self._items(
            Call(
                "GET",
                "/v1/admin/tenants/{tenant}/keys",
                ids={"tenant": tenant},
                query={"limit": page_size, "after": after},
            ),
            types.Key,
            "keys",
        )

    async def revoke_key(self, tenant: str, key: str) -> None:
        """The key stops working at once."""
        await self._send(Call("DELETE", "/v1/admin/tenants/{tenant}/keys/{key}", ids={"tenant": tenant, "key": key}))
