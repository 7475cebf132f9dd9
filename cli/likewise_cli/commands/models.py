"""`likewise models`."""

from typing import Annotated

import typer

from likewise_cli.commands.options import settings_for

app = typer.Typer(help="Manage the pretrained models.", no_args_is_help=True)


@app.command()
def fetch(
    multilingual: Annotated[bool, typer.Option("--multilingual", help="Add the multilingual models.")] = False,
) -> None:
    """Download and convert the English models, and those that the settings name, for use without a network."""
    from likewise_cli.console import show_downloads
    from likewise_topics.runtime import Encoder, ModelError, Reranker, catalog

    show_downloads()
    models = [Encoder(), Reranker()]
    settings = settings_for(None)
    if settings.encoder:
        models.append(Encoder(settings.encoder))
    if settings.reranker:
        models.append(Reranker(settings.reranker))
    if multilingual:
        models += [Encoder(catalog.MULTILINGUAL_ENCODER), Reranker(catalog.MULTILINGUAL_RERANKER)]
    for model in models:
        prepared = model.fetch()
        if not prepared.is_kept:
            raise ModelError("The models cannot be kept. Set HF_HOME to a folder that can be written.")
        print(f"{prepared.name} is in {prepared.folder}")
