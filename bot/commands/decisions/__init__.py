"""Decisions with a track record: from the tap that records one to the scores."""

from bot.commands.decisions import (
    check_ins,
    correcting,
    digest,
    forecasting,
    frames,
    listing,
    memo,
    recording,
    replacing,
    tripwires,
)
from bot.routing.routes import Routes

routes = Routes()
for part in (recording, correcting, replacing, forecasting, check_ins, listing, memo, frames, digest, tripwires):
    routes.include(part.routes)
