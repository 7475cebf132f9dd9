import pytest
import trustme
from celery.exceptions import OperationalError

from harness.servers import Redis, free_port
from likewise_cli.commands.options import settings_for
from likewise_common.errors import InvalidError
from likewise_common.settings import Settings
from likewise_solver.runners import broker


def test_a_named_data_folder_outranks_a_database_in_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("LIKEWISE_DATABASE_URL", "postgresql://127.0.0.1/likewise")
    assert settings_for(tmp_path).database_url is None
    assert settings_for(None).database_url is not None


@pytest.mark.parametrize(("options", "cause"), [("colour=red", "no colour"), ("socket_timeout=x", "socket_timeout")])
def test_a_wrong_option_for_redis_is_named(monkeypatch, options, cause):
    monkeypatch.setenv("LIKEWISE_BROKER_URL", f"redis://:secret@127.0.0.1/0?{options}")
    with pytest.raises(InvalidError, match=f"LIKEWISE_BROKER_URL: .*{cause}") as raised:
        settings_for(None)
    assert "secret" not in str(raised.value)


def test_celery_goes_by_our_url_and_its_options(tmp_path, monkeypatch):
    for name in ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND", "CONFIG_MODULE", "LOADER"):
        monkeypatch.setenv(f"CELERY_{name}", "meant-for-another-program://")
    server = Redis(tmp_path)
    options = "db=3&client_name=ours&socket_timeout=7&socket_keepalive=true&health_check_interval=9&protocol=2"
    try:
        server.start().wait_until_ready()
        app, own = broker.connect(Settings(broker_url=f"{server.url}?{options}").broker_url.get_secret_value())
        with app.connection_for_write() as writing, app.connection_for_read() as reading:
            queues = [writing.default_channel.client, reading.default_channel.client]
            for connection in (own, app.backend.client, *queues):
                assert connection.client_info()["db"] == 3
                assert connection.get_connection_kwargs()["socket_timeout"] == 7
            assert {connection.client_getname() for connection in (own, *queues)} == {"ours"}
    finally:
        server.kill()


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
