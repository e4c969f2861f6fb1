import gzip
import socket
from ipaddress import ip_address

import pytest

from bot.files import Upload, fetching, kinds, limits, read, read_links
from bot.files.fetching import fetch, is_public
from bot.files.links import links_in
from bot.files.upload import Unreadable
from tests.fakes.site import ARTICLE, PAGE, Site
from tests.files.samples import pdf

PRIVATE = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255
:: ::1 fe80::1 fd00::1 fec0::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::"""


@pytest.fixture
async def site():
    async with Site() as site:
        yield site


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("See https://a.example/x, then (http://b.example/y).", ["https://a.example/x", "http://b.example/y"]),
        ("(https://a.example/Seed_(finance))?", ["https://a.example/Seed_(finance)"]),
        ("[https://a.example/x](https://a.example/x) https://a.example/x#top", ["https://a.example/x"]),
        ("www.a.example or example.com/pricing", ["https://www.a.example", "https://example.com/pricing"]),
        ("看https://a.example/x。好", ["https://a.example/x"]),
        ("`https://a.example` ```\nget('https://b.example')\n``` Node.js/React ada@example.com/x ftp://c.example", []),
    ],
)
def test_links_are_found_as_people_type_them(text, links):
    assert links_in(text) == links


@pytest.mark.parametrize(
    "address",
    PRIVATE.split(),
)
def test_an_address_that_is_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800::1", "64:ff9b::93.184.216.34"])
def test_a_public_address(address):
    assert is_public(ip_address(address))


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_a_private_address_is_never_dialled(site, host):
    with pytest.raises(Unreadable, match="COUNCIL_PRIVATE_LINKS"):
        await fetch(site.url.replace("127.0.0.1", host) + "/pricing", private=False)
    assert not site.asked


async def test_each_redirect_is_checked(site, monkeypatch):
    verdicts = iter([True, False])
    monkeypatch.setattr(fetching, "is_public", lambda address: next(verdicts))
    site.add("/old", status=302, location="/pricing")
    with pytest.raises(Unreadable, match="private"):
        await fetch(f"{site.url}/old", private=False)
    assert [request.path for request in site.asked] == ["/old"]


async def test_a_name_is_resolved_once_and_its_address_dialled(site, monkeypatch):
    resolve, names = socket.getaddrinfo, []

    def counted(host, *arguments, **options):
        names.append(host)
        return resolve("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", counted)
    host = site.url.replace("http://127.0.0.1", "shop.test")
    assert (await fetch(f"http://{host}/pricing", private=True)).data == PAGE
    assert (names, site.asked[0].headers["host"]) == (["shop.test"], host)


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        ({"status": 403}, "error 403"),
        ({"status": 301, "location": "/page"}, "too many times"),
        ({"status": 301, "location": "ftp://127.0.0.1/"}, "web address"),
        ({"status": 301, "location": "http://127.0.0.1:99999/"}, "web address"),
        ({"body": gzip.compress(bytes(5000)), "content_encoding": "gzip"}, "larger than"),
    ],
)
async def test_a_link_that_cannot_be_fetched_has_a_reason(site, monkeypatch, page, reason):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    with pytest.raises(Unreadable, match=reason):
        await fetch(site.url + site.add("/page", **page), private=True)


async def test_a_silent_site_is_given_up(site, monkeypatch):
    monkeypatch.setattr(limits, "LINK_SECONDS", 0.05)
    with pytest.raises(Unreadable, match="did not arrive"):
        await fetch(f"{site.url}/never", private=True)


def test_a_pricing_page_keeps_its_prices():
    cards = "".join(f'<div class="card"><h3>Plan</h3><div><span>${n}</span>/mo</div></div>' for n in (19, 49))
    page = f"<html><body><main><section><p>{ARTICLE}</p></section><section>{cards}</section></main></body></html>"
    document, _ = kinds.read(Upload("pricing", page.encode(), web_page=True))
    assert "$19/mo" in document.text and "$49/mo" in document.text


async def test_links_go_through_the_ordinary_readers(site):
    paths = [
        site.add("/old", status=301, location="/pricing"),
        site.add("/deck", pdf("Ask"), "application/pdf"),
        site.add("/sales?month=1", b"plan,price\nPro,49\n", "text/csv"),
        site.add("/app", b"<html><script>start()</script></html>"),
        site.add("/gone", status=404),
        "/sixth",
    ]
    reading = await read([], await read_links(" ".join(site.url + path for path in paths), private=True))
    page, deck = reading.documents
    assert page.name == f"{site.url}/old" and "forty dollars" in page.text and "Log in" not in page.text
    assert (deck.name, deck.text) == ("127.0.0.1/deck.pdf", "[Page 1]\nAsk")
    assert [table.name for table in reading.datasets] == ["sales"]
    receipt = "\n".join(reading.notes)
    assert "/app was not read: the page has no text" in receipt and "/gone was not read" in receipt
    assert "/sixth and any after it are left out" in receipt
