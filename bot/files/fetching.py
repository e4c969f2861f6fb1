"""Downloading a link without letting it reach the network that the bot stands in."""

import asyncio
import mimetypes
import socket
import ssl
from email.message import Message
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from pathlib import PurePosixPath

import httpx2

from bot import __version__
from bot.core.language import _
from bot.core.text import duration, storable
from bot.files import limits
from bot.files.upload import Unreadable, Upload

_REDIRECTS = 5
_PAGES = ("text/html", "application/xhtml+xml")
_NAT64 = ip_network("64:ff9b::/96")
_UNICAST = ip_network("2000::/3")


class ErrorStatus(Unreadable):
    """The site answered, but not with the file."""

    def __init__(self, status: int) -> None:
        super().__init__(
            _("the site answered with error {status}. Paste the text, or send it as a PDF.", status=status)
        )
        self.status = status


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast
    # An IPv4 address written inside an IPv6 one leads where the IPv4 one does.
    inner = IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
    return is_public(inner) if inner else address.is_global and address in _UNICAST


async def fetch(link: str, *, private: bool) -> Upload:
    """Download a link, or raise `Unreadable`. Only with `private` may it lead to a private address."""
    try:
        async with asyncio.timeout(limits.LINK_SECONDS):
            return await _follow(link, private)
    except TimeoutError:
        raise Unreadable(_("it did not arrive within {time}.", time=duration(limits.LINK_SECONDS))) from None
    except (httpx2.InvalidURL, socket.gaierror, UnicodeError):
        raise Unreadable(_("there is no such address. Check its spelling.")) from None
    except (httpx2.HTTPError, OSError):
        raise Unreadable(_("the site cannot be reached, or its certificate is not valid.")) from None


async def _follow(link: str, private: bool) -> Upload:
    url, trusted = httpx2.URL(link), await asyncio.to_thread(httpx2.create_ssl_context)
    for _hop in range(_REDIRECTS + 1):
        arrived = await _get(link, url, await _addresses(url, private), trusted)
        if isinstance(arrived, Upload):
            return arrived
        url = arrived
    raise Unreadable(_("it redirects too many times. Send the page's final address."))


async def _addresses(url: httpx2.URL, private: bool) -> list[str]:
    if url.scheme not in ("http", "https") or not url.host or not 0 <= (url.port or 0) < 2**16:
        raise Unreadable(_("it does not lead to a web address."))
    found = await asyncio.get_running_loop().getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
    addresses = [str(entry[4][0]) for entry in found]
    if not private and not all(is_public(ip_address(address)) for address in addresses):
        raise Unreadable(_("it leads to a private address. COUNCIL_PRIVATE_LINKS=true allows that."))
    return addresses


async def _get(link: str, url: httpx2.URL, addresses: list[str], trusted: ssl.SSLContext) -> Upload | httpx2.URL:
    """Request a URL, and return the file or where it has moved to.

    It connects to the checked `addresses`, since a name could resolve differently a second time.
    """
    headers = {"Host": url.netloc.decode(), "User-Agent": f"council-bot/{__version__}"}
    try:
        async with (
            httpx2.AsyncClient(verify=trusted, trust_env=False, timeout=httpx2.Timeout(None, connect=5)) as client,
            client.stream(
                "GET",
                url.copy_with(host=addresses[0]),
                headers=headers,
                extensions={"sni_hostname": url.raw_host.decode()},
            ) as response,
        ):
            if response.has_redirect_location:
                return url.join(response.headers["location"])
            return _upload(link, url, response, await _body(response))
    except (httpx2.ConnectError, httpx2.ConnectTimeout):
        if not addresses[1:]:
            raise
    return await _get(link, url, addresses[1:], trusted)


async def _body(response: httpx2.Response) -> bytes:
    if not response.is_success:
        raise ErrorStatus(response.status_code)
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > limits.MAX_FILE_BYTES:
            raise Unreadable(
                _("it is larger than {limit}, which is the limit.", limit=limits.megabytes(limits.MAX_FILE_BYTES))
            )
    return bytes(body)


def _upload(link: str, url: httpx2.URL, response: httpx2.Response, data: bytes) -> Upload:
    """Make an Upload of a response. A page is named by its link, and a file so that its name shows its kind."""
    kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    if kind in _PAGES:
        return Upload(link, data, web_page=True)
    name = PurePosixPath(url.host + url.path)
    disposition = Message()
    disposition["content-disposition"] = response.headers.get("content-disposition", "")
    offered = PurePosixPath(storable(disposition.get_filename() or "")[-200:])
    if offered.suffix and not mimetypes.guess_type(url.path)[0]:  # an address such as /export says nothing
        return Upload(f"{url.host}/{offered.name}", data)
    vague = kind in ("text/plain", "application/octet-stream", "application/zip")
    suffix = "" if vague else mimetypes.guess_extension(kind) or ""
    return Upload(str(name) if mimetypes.guess_type(url.path)[0] else f"{name}{suffix}", data)
