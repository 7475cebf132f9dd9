"""Settings, read from LIKEWISE_* environment variables."""

import secrets
from pathlib import Path

import platformdirs
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="LIKEWISE_", env_ignore_empty=True)

    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("likewise"))
    api_key: SecretStr | None = None
    broker_url: SecretStr | None = None  # it may hold a password
    encoder: str | None = None  # a hub name or a folder
    ranker: Path | None = None  # weights to use instead of the shipped ones
    wordnet: Path | None = None  # the folder of WordNet's database files
    # Services in one process share this object, so a token that nobody else ever learns is enough.
    service_token: SecretStr = Field(default_factory=lambda: SecretStr(secrets.token_urlsafe(32)))
