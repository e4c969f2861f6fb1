import asyncio
import json
import socket
from datetime import timedelta

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from bot.core.errors import SettingsError
from bot.store import inbox
from bot.telegram.webhook import update_in
from tests.fakes.models import Say
from tests.fakes.postgres import free_port
from tests.fakes.telegram import Refusal
from tests.harness import on_both, on_postgres

SECRET = "a-secret-for-tests"
HEADER = "X-Telegram-Bot-Api-Secret-Token"
HOOKED = {"COUNCIL_WEBHOOK_URL": "https://council.example/hook", "COUNCIL_WEBHOOK_SECRET": SECRET}


@pytest.fixture
async def port(bot):
    bot.env |= {"COUNCIL_HOST": "127.0.0.1", "COUNCIL_PORT": str(free_port())}
    address = f"http://127.0.0.1:{bot.env['COUNCIL_PORT']}"
    async with httpx.AsyncClient(base_url=address, trust_env=False, timeout=60) as client:
        yield client


def question(bot, number=1):
    return {"update_id": number, "message": bot.telegram.message("/finance Do we hire?")}


def asked_of(bot, method):
    return [parameters for name, parameters in bot.telegram.requests if name == method]


async def samples(port):
    families = text_string_to_metric_families((await port.get("/metrics")).text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


async def test_only_a_whole_update_with_the_secret_starts_anything_and_only_once(bot, port):
    bot.env |= HOOKED
    await bot.start()
    (hook,) = await bot.until(lambda: asked_of(bot, "setWebhook"))
    assert (hook["url"], hook["secret_token"]) == tuple(HOOKED.values())

    async def endless():
        for _ in range(17):
            yield b" " * 2**16

    update = json.dumps(question(bot))
    for status, headers, body in [
        (403, {}, update),
        (403, {HEADER: SECRET[:-1]}, update),
        (403, {HEADER: "ключ".encode()}, update),
        (400, {HEADER: SECRET}, update[:-1]),
        (413, {HEADER: SECRET}, update + " " * 2**20),
        (413, {HEADER: SECRET}, endless()),
    ]:
        assert (await port.post("/hook", content=body, headers=headers)).status_code == status
    assert not await bot.rows("inbox")

    for path, body in [("/hook", '{"update_id": 2, "message": 5}'), ("/hook", update), ("/", update)]:
        assert (await port.post(path, content=body, headers={HEADER: SECRET})).status_code == 200
        assert await bot.rows("inbox", update_id=json.loads(body)["update_id"])
    await bot.settle()
    (call,) = bot.models.calls
    assert bot.find(call.answer) and not asked_of(bot, "getUpdates")


@pytest.mark.parametrize(
    "body",
    [
        *(b"", b"\xff", b"[]", b"{}", b"null", b'{"update_id": "1"}', b'{"update_id": true}', b'{"update_id": -1}'),
        b'{"update_id": 9223372036854775808}',
        b'{"update_id": 1, "message": NaN}',
        b'{"update_id": 1, "message": 1e999}',
        pytest.param(b'{"update_id": 1, "message": %b}' % (b"[" * 400 + b"]" * 400), id="deep"),
        pytest.param(b"[" * 100_000, id="deeper"),
    ],
)
def test_what_cannot_be_stored_is_no_update(body):
    assert update_in(body) is None


@on_postgres
async def test_without_the_database_nothing_is_acknowledged_and_health_says_so(bot, port, postgres):
    bot.env |= HOOKED
    await bot.start()
    update = question(bot)
    await asyncio.to_thread(postgres.control, "stop")
    try:
        answers = await asyncio.gather(port.get("/healthz"), port.post("/hook", json=update, headers={HEADER: SECRET}))
    finally:
        await asyncio.to_thread(postgres.control, "start")
    assert [answer.status_code for answer in answers] == [503, 503]

    assert (await port.post("/hook", json=update, headers={HEADER: SECRET})).is_success
    await bot.settle()
    assert (await port.get("/healthz")).is_success and await bot.statuses() == ["completed"]


async def test_an_update_that_a_stopping_process_stored_is_handled_by_the_other(bot):
    bot.env["COUNCIL_WORKER_TIMEOUT_SECONDS"] = "2"
    await bot.start()
    await bot.db.transact(inbox.add, [question(bot)])
    bot.ahead += timedelta(minutes=1)
    await bot.settle()
    assert await bot.statuses() == ["completed"]


@on_both
async def test_metrics_follow_the_work_and_gain_no_series_from_it(bot, port):
    await bot.start()
    before, released = await samples(port), asyncio.Event()

    async def script(call):
        await released.wait()
        return Say(status=400) if call.number == 7 else None

    bot.models.script = script
    await bot.send("/council First?")
    await bot.send("/council Second?")
    await bot.until(lambda: bot.models.calls and "has the floor" in bot.screen())
    during = await samples(port)
    assert during["council_open_runs", "running"] == during["council_queue_depth", "runs"] == 1
    assert during["council_budget_usd", "held"] == 4

    released.set()
    await bot.settle()
    after, cost = await samples(port), float(sum(call.cost for call in bot.models.calls if call.whole))
    assert after.keys() == before.keys()
    assert after["council_runs_total", "completed"] == after["council_runs_total", "failed"] == 1
    assert (after["council_turns_total", "success"], after["council_turns_total", "error"]) == (6, 1)
    assert after["council_spend_usd_total",] == pytest.approx(cost) == after["council_budget_usd", "spent"]
    assert after["council_delivery_delay_seconds", "1"] > 0 == after["council_queue_depth", "outbox"]
    assert (await port.post("/", json=question(bot), headers={HEADER: SECRET})).status_code == 404  # it polls


async def test_a_start_that_cannot_work_names_the_setting(bot, port):
    def refuse_the_hook(method, _):
        if method == "setWebhook":
            raise Refusal("Bad Request: bad webhook: An HTTPS URL must be provided for webhook")

    async def fails(setting, **env):
        bot.env |= env
        with pytest.raises(SettingsError, match=setting):
            await bot.start()
            await bot.until(lambda: False)

    with socket.create_server(("127.0.0.1", int(bot.env["COUNCIL_PORT"]))):
        await fails("in use.*COUNCIL_PORT")
    await fails("COUNCIL_WEBHOOK_SECRET", COUNCIL_WEBHOOK_URL="https://council.example")
    await fails("COUNCIL_WEBHOOK_SECRET", COUNCIL_WEBHOOK_SECRET="two words")
    bot.telegram.fault = refuse_the_hook
    await fails("COUNCIL_WEBHOOK_URL: .*https", **HOOKED)


@pytest.mark.parametrize("public", [HOOKED, {"COUNCIL_PUBLIC_URL": "https://council.example"}])
async def test_a_port_that_the_world_reaches_tells_the_spend_only_for_the_token(bot, port, public):
    async def statuses():
        await bot.restart()
        sent = ("", "Bearer", "Bearer wrong", f"Basic {SECRET}", f"Bearer {SECRET}")
        return [(await port.get("/metrics", headers={"Authorization": each})).status_code for each in sent]

    bot.env |= public
    assert await statuses() == [401] * 5 and (await port.get("/healthz")).status_code == 200
    bot.env["COUNCIL_METRICS_TOKEN"] = SECRET
    assert await statuses() == [401, 401, 401, 401, 200]
