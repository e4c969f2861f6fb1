"""Signing in to the dashboard, as a person would."""

import hashlib
import hmac
import html
import json
import re
from urllib.parse import urlencode

import httpx

from tests.fakes.postgres import free_port
from tests.fakes.telegram import ADA, TOKEN

PAGES = ("", "/runs", "/decisions", "/numbers", "/spend", "/audit", "/library")


async def words(web, path, **query):
    """What a page says."""
    page = await web.get(f"/app{path}", params=query)
    assert page.status_code == 200, page.text
    return text_of(page)


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page.text)).split())


async def every_page(web, address, rel="next"):
    """That page, and each that its link leads on to."""
    pages = [await web.get(address)]
    while link := re.search(rf'href="([^"]*)" rel="{rel}"', pages[-1].text):
        pages.append(await web.get(html.unescape(link[1])))
    return pages


def publish(bot, address=None):
    """Turn the dashboard on. Returns where its port is."""
    port = free_port()
    local = f"http://127.0.0.1:{port}"
    bot.env |= {"COUNCIL_HOST": "127.0.0.1", "COUNCIL_PORT": str(port), "COUNCIL_PUBLIC_URL": address or local}
    return local


def browser(bot):
    root = f"http://127.0.0.1:{bot.env['COUNCIL_PORT']}"
    return httpx.AsyncClient(base_url=root, follow_redirects=True, trust_env=False, verify=False, timeout=60)


async def link(bot, chat=ADA, user=ADA):
    await bot.say("/dashboard", chat=chat, user=user)
    return re.findall(r"http\S+/enter/\w+", bot.screen(user))[-1]


def init_data(bot, user=ADA, token=TOKEN, age=0):
    """As Telegram signs it for a Mini App."""
    fields = {
        "auth_date": str(int(bot.now().timestamp()) - age),
        "signature": "a-signature-for-third-parties",
        "start_param": "",
        "user": json.dumps({"id": user, "first_name": "Ада & Co + 1", "language_code": "en"}, ensure_ascii=False),
    }
    key = hmac.new(b"WebAppData", token.encode(), hashlib.sha256).digest()
    signed = "\n".join(map("=".join, fields.items()))
    return urlencode({"hash": hmac.new(key, signed.encode(), hashlib.sha256).hexdigest()} | fields)
