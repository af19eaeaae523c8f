import http.client
import logging
import shutil
import socket
import sys
from contextlib import ExitStack, closing, suppress

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from siteif.core.logs import SecretlessFormatter, WithoutRepeats
from siteif.service.web.gateway import LARGEST_BODY, OTHER_THREADS
from tests.service.running import Installation, wait_for
from tests.service.story import VISITORS, Story, visit

pytestmark = pytest.mark.slow

TOKEN = "a token that is long enough"


@pytest.fixture(scope="module")
def story(seed, tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("web"), SITEIF_METRICS_TOKEN=TOKEN) as installation:
        shutil.copytree(seed.home, installation.home)
        yield Story(installation, seed.key)


@pytest.fixture(scope="module")
def web(story):
    return story.installation.start("web")


def connect(web):
    return socket.create_connection(("127.0.0.1", web.port), timeout=20)


def samples(web):
    text = web.get("/metrics", Authorization=f"Bearer {TOKEN}").data.decode()
    families = text_string_to_metric_families(text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_slow_and_idle_clients_hold_up_nobody(story, web):
    head = f"POST {story.path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50\r\n\r\n".encode()
    with ExitStack() as stack:
        clients = [stack.enter_context(connect(web)) for _ in range(90)]
        for client, start in zip(clients, [b"", head[:30], head + b"{"] * 30, strict=True):
            client.sendall(start)
        assert story.attempt(web, visit(VISITORS[0], 0)) == 200
        # They are still waited for, so the answer did not come from dropping them.
        for client in clients[2::3]:
            client.sendall(b" " * 48 + b"}")
            assert client.recv(12) == b"HTTP/1.1 400"


def test_chunked_body_and_kept_connection(story, web):
    with closing(http.client.HTTPConnection("127.0.0.1", web.port)) as connection:
        for _ in range(2):
            connection.request("POST", story.path, iter([b'{"url": ', b'"https://example.org/lava"}']))
            answer = connection.getresponse()
            assert (answer.status, answer.will_close) == (200, False)
            assert b"magma" in answer.read()


def test_an_offer_to_upgrade_is_declined_and_the_body_is_kept(story, web):
    body = b'{"url": "https://example.org/lava"}'
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAMAAABk"}
    with closing(http.client.HTTPConnection("127.0.0.1", web.port, timeout=20)) as connection:
        for given in (body, iter([body[:9], body[9:]])):
            connection.request("POST", story.path, given, offer)
            assert b"magma" in connection.getresponse().read()
    head = f"POST {story.path} HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\nContent-Length: {len(body)}"
    with connect(web) as client:
        client.sendall(head.encode() + b"\r\n\r\n" + body)
        assert client.recv(12) == b"HTTP/1.1 200"


def test_oversized_requests_are_refused(story, web):
    with connect(web) as client:
        with suppress(ConnectionError):
            client.sendall(b"GET /healthz HTTP/1.1\r\nX: " + b"x" * 70_000)
        assert client.recv(12) == b"HTTP/1.1 400"
    with connect(web) as client:
        client.sendall(f"POST {story.path} HTTP/1.1\r\nContent-Length: {LARGEST_BODY + 1}\r\n\r\n".encode())
        assert client.recv(12) == b"HTTP/1.1 413"


def test_static_files_arrive_whole(web):
    answer = web.get("/static/admin/js/vendor/jquery/jquery.js")
    assert len(answer.data) == int(answer.headers["Content-Length"]) > 256 << 10
    assert (
        web.get(
            "/static/admin/js/vendor/jquery/jquery.js", **{"If-None-Match": answer.headers["ETag"]}
        ).status
        == 304
    )


def test_errors_are_plain(web):
    assert "nothing at this address" in web.get("/api/v1/sites/key/nothing").json()["error"]
    assert (web.get("/no%ff/where").status, web.get("/%00").status) == (404, 404)
    wrong_host = web.get("/admin/", Host="unknown.example.org")
    assert (wrong_host.status, b"SITEIF_URL" in wrong_host.data) == (400, True)
    assert web.get("/healthz", Host="10.1.2.3:8000").status == 200


def test_metrics_need_the_token_and_count_every_process(story, web, client):
    assert client.get("/metrics").status_code == 404
    assert web.get("/metrics").status == web.get("/metrics", Authorization="Bearer wrong").status == 401
    before = samples(web)
    for step in range(10):
        web.post(story.path, visit(VISITORS[1], step), Connection="close")
    after = samples(web)
    grown = {name: after[name] - before[name] for name in after}
    assert grown["siteif_requests_total", "page_view", "2xx"] == grown["siteif_pending_visits",] == 10
    assert grown["siteif_request_seconds_bucket", "page_view", "+Inf"] == 10
    assert after["siteif_database_up",] == 1


def test_log_holds_no_secret_or_address(story, web):
    forwarded = {"X-Forwarded-For": "203.0.113.7"}
    for url in ("https://example.org/lava", "nonsense", None):
        web.post(story.path, {"url": url, "visitor": VISITORS[2]}, **forwarded)
    web.get(f"/missing?visitor={VISITORS[2]}", **forwarded)
    web.post(story.path, {"url": "https://example.org/lava"}, Via="1.1 proxy")
    assert "SITEIF_TRUSTED_PROXIES" in web.output
    assert VISITORS[2] not in web.output
    assert "203.0.113.7" not in web.output


def test_log_hides_quoted_secrets_and_drops_repeats():
    def record(created):
        return logging.makeLogRecord({"msg": "bad %r", "args": (VISITORS[0],), "created": created})

    assert SecretlessFormatter().format(record(0)).endswith("bad '[hidden]'")
    assert list(map(WithoutRepeats().filter, map(record, [60, 61, 119, 120]))) == [True, False, False, True]


def test_database_connections_stay_bounded(story_in, postgres):
    url = postgres.new_database()
    story = story_in(DATABASE_URL=url, SITEIF_WEB_PROCESSES="1")
    web = story.installation.start("web")
    wait_for(lambda: "siteif worker" in web.output)
    with ExitStack() as stack:
        clients = [stack.enter_context(connect(web)) for _ in range(100)]
        for client in clients:
            client.sendall(b"GET /healthz HTTP/1.1\r\n\r\n")
        assert {client.recv(12) for client in clients} == {b"HTTP/1.1 200"}
        with postgres.connect() as connection:
            query = "SELECT count(*) FROM pg_stat_activity WHERE datname = %s"
            most = OTHER_THREADS + 1 + 2  # the index's thread, and the supervisor's two
            assert connection.execute(query, [url.rpartition("/")[2]]).fetchone()[0] <= most


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux spreads connections between sockets")
def test_connections_opened_together_are_shared_between_web_processes(story_in):
    web = story_in().installation.start("web")
    with ExitStack() as stack:
        clients = [stack.enter_context(connect(web)) for _ in range(100)]
        for client in clients:
            client.sendall(b"GET /healthz HTTP/1.1\r\n\r\n")
        assert {client.recv(12) for client in clients} == {b"HTTP/1.1 200"}
        held = [
            sum(bool(each.raddr) for each in child.net_connections("tcp"))
            for child in psutil.Process(web.process.pid).children()
        ]
    assert len(held) == 2
    assert min(held) > 20


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says how much a process has grown")
def test_a_process_that_has_grown_is_replaced_at_rest_and_no_visit_is_lost(story_in):
    story = story_in("grow_at_once", SITEIF_WEB_PROCESSES="1")
    web, pids = story.installation.start("web"), set()
    web.get("/healthz", Connection="close")

    def replaced():
        pids.update(child.pid for child in psutil.Process(web.process.pid).children())
        return len(pids) > 1

    wait_for(replaced)
    assert story.attempt(web, visit(VISITORS[0], 0)) == 200
    assert "WARNING" not in web.output
