import pytest
import trustme
from celery.exceptions import OperationalError

from harness.servers import Redis, free_port
from likewise_cli.commands.options import settings_for
from likewise_common.settings import Settings
from likewise_solver.runners import broker


def test_a_named_data_folder_outranks_a_database_in_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("LIKEWISE_DATABASE_URL", "postgresql://127.0.0.1/likewise")
    assert settings_for(tmp_path).database_url is None
    assert settings_for(None).database_url is not None


def test_celery_checks_the_certificate_of_redis(tmp_path):
    authority, pair, trusted, port = trustme.CA(), tmp_path / "pair.pem", tmp_path / "trusted.pem", free_port()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pair)
    authority.cert_pem.write_to_path(trusted)
    files = ["--tls-cert-file", pair, "--tls-key-file", pair]
    server = Redis(tmp_path, ["--save", "", "--tls-port", port, "--tls-auth-clients", "no", *files])

    def reach(url):
        app, _ = broker.connect(Settings(broker_url=url).broker_url.get_secret_value())
        with app.connection_for_write() as connection:
            return connection.ensure_connection(max_retries=0).default_channel.client.ping()

    try:
        server.start().wait_until_ready()
        assert reach(f"rediss://127.0.0.1:{port}/0?ssl_ca_certs={trusted}")
        for url in (f"rediss://127.0.0.1:{port}/0", f"rediss://localhost:{port}/0?ssl_ca_certs={trusted}"):
            with pytest.raises(OperationalError, match="certificate verify failed"):
                reach(url)
    finally:
        server.kill()
